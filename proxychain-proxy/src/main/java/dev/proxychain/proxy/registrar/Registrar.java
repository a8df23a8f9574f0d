package dev.proxychain.proxy.registrar;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.Header;
import dev.proxychain.identity.internal.assertion.SipDate;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The registrar of RFC 3261 section 10.3, with RFC 5626 section 6. Thread-safe. */
public final class Registrar {
  static final int MAX_CONTACTS = 10;
  static final int DEFAULT_EXPIRES = 3600;
  static final int MAX_EXPIRES = 7200;
  // An upstream may allow an address more contacts than we do.
  private static final int MAX_FLOWS_KEPT_ALIVE = 100;
  // Of an address, a Contact, a Call-ID or a Path.
  private static final int MAX_TEXT = 1024;
  private static final RoutingDecision.Reply NO_OUTBOUND =
      RoutingDecision.Reply.refusal(Reason.UNSUPPORTED, 439, "First Hop Lacks Outbound Support");

  private static final RoutingDecision.Reply OUT_OF_ORDER =
      RoutingDecision.Reply.refusal(Reason.OUT_OF_ORDER, 500, "Out Of Order");
  private static final String AT_UPSTREAM = "upstream ";

  private final ProxyConfig config;
  private final Bindings bindings;
  private final Owners owners;
  private final BiConsumer<Flow, Duration> keepOpen;

  /** Creates a registrar that tells {@code keepOpen} for how long each flow will be needed. */
  public Registrar(
      ProxyConfig config, Bindings bindings, Owners owners, BiConsumer<Flow, Duration> keepOpen) {
    this.owners = owners;
    this.config = config;
    this.bindings = bindings;
    this.keepOpen = keepOpen;
  }

  /** Applies a REGISTER whole or not at all. Applying it again changes nothing more. */
  public CompletableFuture<RoutingDecision.Reply> register(
      SipRequest request, Sender sender, RoutingDecision.Register decision)
      throws MalformedException {
    List<String> unsupported = new ArrayList<>(RequestFields.optionTags(request, "Require"));
    unsupported.removeIf("path"::equalsIgnoreCase);
    unsupported.removeIf(Outbound.TAG::equalsIgnoreCase);
    if (!unsupported.isEmpty()) {
      return completedFuture(RoutingDecision.Reply.badExtension(unsupported));
    }
    SipUri to = SipUri.parse(request.to().uri());
    // An account has been checked against To, which may be an alias in any domain.
    String account = decision.owner().account();
    if (account.isEmpty() && !config.realms().hasHost(to.host())) {
      return completedFuture(RoutingDecision.Reply.refusal(Reason.WRONG_REALM, 404, "Not Found"));
    }
    String address = addressFor(to, account);
    synchronized (bindings.lockOf(address)) {
      return update(address, request, config.peers().flowTo(sender), decision);
    }
  }

  /** A trunk may register any of its numbers, and is then reached on all of them. */
  private String addressFor(SipUri to, String account) throws MalformedException {
    Realms realms = config.realms();
    Realm realm =
        account.isEmpty()
            ? requireNonNullElse(realms.withDomain(to.host()), realms.defaultRealm())
            : realms.of(account);
    return realms.ownNumberIn(to, account) != NumberRange.NONE
        ? config.addressOf(account)
        : limited(ProxyConfig.addressOfRecord(to, realm), "To");
  }

  private CompletableFuture<RoutingDecision.Reply> update(
      String address, SipRequest request, Flow flow, RoutingDecision.Register decision)
      throws MalformedException {
    List<String> path = decision.trusted() ? request.headers(HeaderName.PATH) : List.of();
    List<Binding> updated = new ArrayList<>(bindings.of(address));
    updated.removeIf(old -> isOfFormerOwner(old, address, decision.owner()));
    SharedBindings cluster = bindings.shared();
    List<Binding> elsewhere =
        cluster == null
            ? List.of()
            : cluster.elsewhere(address).stream()
                .filter(old -> !isOfFormerOwner(old, address, decision.owner()))
                .toList();
    Origin origin = cluster == null ? Origin.UNSHARED : cluster.nextOrigin(address);
    List<Binding> requested =
        requested(address, request, flow, path, decision, both(updated, elsewhere), origin);
    boolean outbound = Outbound.isAskedFor(request, requested);
    if (outbound && !Outbound.isPossible(request, path)) {
      return completedFuture(NO_OUTBOUND);
    }
    if (requested.isEmpty()) {
      return completedFuture(accepted(both(updated, elsewhere), path, false));
    }
    for (Binding binding : requested) {
      for (Binding old : elsewhere) {
        if (old.isSameAs(binding) && supersedes(old, binding)) {
          return completedFuture(OUT_OF_ORDER);
        }
      }
      // A refresh keeps its place, so that it does not change which phone is preferred.
      int place = 0;
      for (int n = updated.size() - 1; n >= 0; n--) {
        if (updated.get(n).isSameAs(binding)) {
          if (supersedes(updated.remove(n), binding)) {
            return completedFuture(OUT_OF_ORDER);
          }
          place = n;
        }
      }
      if (binding.expiresAtMillis() > bindings.nowMillis()) {
        updated.add(place, binding);
      }
    }
    List<Binding> kept = withoutExcess(updated, requested);
    if (!bindings.hasRoom(address, kept)) {
      return completedFuture(
          RoutingDecision.Reply.unavailable(Reason.OVERLOADED, Duration.ofMinutes(1)));
    }
    requested.forEach(this::keepFlowOpen);
    CompletableFuture<?> stored = bindings.replace(address, kept);
    if (cluster != null && !elsewhere.isEmpty()) {
      cluster.end(
          address,
          origin,
          old ->
              requested.stream().anyMatch(one -> one.expiresAtMillis() == 0 && one.isSameAs(old)));
      List<Binding> left = cluster.elsewhere(address);
      kept = both(kept, elsewhere.stream().filter(left::contains).toList());
    }
    RoutingDecision.Reply reply = accepted(kept, path, outbound);
    return stored.thenApply(written -> reply);
  }

  private static List<Binding> both(List<Binding> here, List<Binding> elsewhere) {
    return elsewhere.isEmpty() ? here : Stream.concat(here.stream(), elsewhere.stream()).toList();
  }

  /** A phone that restarts often leaves stale contacts, so those that expire first give way. */
  private static List<Binding> withoutExcess(List<Binding> all, List<Binding> requested) {
    while (all.size() > MAX_CONTACTS) {
      List<Binding> oldestFirst = new ArrayList<>(all);
      oldestFirst.removeAll(requested);
      Collections.reverse(oldestFirst);
      all.remove(Collections.min(oldestFirst, Comparator.comparingLong(Binding::expiresAtMillis)));
    }
    return all;
  }

  /** The new owner of an address must not be shown the devices of the last one. */
  private boolean isOfFormerOwner(Binding old, String address, Owner now) {
    return (old.account().equals(now.account()) && old.epoch() != Owner.UNKNOWN_EPOCH)
        ? old.epoch() != now.epoch()
        : owners.isSuspect(old.owner(address, config));
  }

  /** Returns what the request asks for, where a binding that has expired stands for a removal. */
  private List<Binding> requested(
      String address,
      SipRequest request,
      Flow flow,
      List<String> pathLines,
      RoutingDecision.Register decision,
      List<Binding> existing,
      Origin origin)
      throws MalformedException {
    int expires = seconds(RequestFields.optional(request, "Expires"), DEFAULT_EXPIRES);
    List<NameAddress> contacts = NameAddress.parseAll(request.headers("Contact"));
    if (hasWildcard(contacts)) {
      if (contacts.size() > 1 || expires != 0) {
        throw new MalformedException("Contact * stands alone, with Expires: 0");
      }
      contacts = existing.stream().map(old -> new NameAddress(old.contact(), List.of())).toList();
    } else if (contacts.size() > MAX_CONTACTS) {
      throw new MalformedException("More than " + MAX_CONTACTS + " contacts");
    }
    List<String> path =
        pathLines.isEmpty()
            ? List.of()
            : Syntax.split(limited(String.join(",", pathLines), "Path"), ',');
    String callId = limited(request.callId(), "Call-ID");

    String account = decision.owner().account();
    List<String> aliases =
        decision.aliases().isEmpty() || !address.equals(config.addressOf(account))
            ? List.of()
            : config.addressesOf(decision.aliases(), account);
    List<Binding> requested = new ArrayList<>();
    for (NameAddress contact : contacts) {
      SipUri.parse(contact.uri());
      limited(contact.uri() + String.join(";", contact.parameters()), "Contact");
      NameAddress stored = contact.without("expires");
      List<String> parameters =
          (Outbound.isPossible(request, pathLines) || Outbound.isSupported(request)
                  ? stored
                  : stored.without("reg-id"))
              .parameters();
      long lifetime = Math.min(MAX_EXPIRES, seconds(contact.parameter("expires"), expires));
      long expiresAt = lifetime == 0 ? 0 : bindings.nowMillis() + SECONDS.toMillis(lifetime);
      requested.add(
          new Binding(
              contact.uri(),
              parameters,
              flow,
              path,
              account,
              decision.owner().epoch(),
              callId,
              request.sequence(),
              expiresAt,
              aliases,
              origin));
    }
    return requested;
  }

  private static boolean hasWildcard(List<NameAddress> contacts) {
    for (NameAddress contact : contacts) {
      if (contact.uri().equals("*")) {
        return true;
      }
    }
    return false;
  }

  // An equal CSeq is a retransmission, which no transaction has absorbed.
  private static boolean supersedes(Binding old, Binding requested) {
    return old.callId().equals(requested.callId()) && old.sequence() > requested.sequence();
  }

  private RoutingDecision.Reply accepted(
      List<Binding> current, List<String> path, boolean outbound) {
    List<Header> headers = new ArrayList<>();
    if (outbound) {
      headers.add(new Header("Require", Outbound.TAG));
    }
    current.forEach(
        each -> headers.add(new Header("Contact", each.describe(bindings.nowMillis()))));
    path.forEach(line -> headers.add(new Header("Path", line)));
    // Phones set their clocks by it (RFC 3261 section 10.3, step 8).
    headers.add(new Header("Date", SipDate.format(bindings.nowMillis() / 1000)));
    return new RoutingDecision.Reply(200, "OK", headers);
  }

  /**
   * Notes the flow of a phone that an upstream has registered, to keep it alive for as long.
   * Returns the seconds.
   */
  public long registeredUpstream(Flow flow, Owner owner, SipResponse ok) throws MalformedException {
    int fallback = seconds(ok.first(HeaderName.EXPIRES), DEFAULT_EXPIRES);
    long lifetime = 0;
    for (NameAddress contact : NameAddress.parseAll(ok.headers(HeaderName.CONTACT))) {
      lifetime = Math.max(lifetime, seconds(contact.parameter("expires"), fallback));
    }
    long expiresAt = bindings.nowMillis() + SECONDS.toMillis(Math.min(lifetime, 86_400));
    // By address, so that one account has only so many.
    SipUri to = SipUri.parse(NameAddress.parse(requireNonNull(ok.first(HeaderName.TO))).uri());
    String key = atUpstream(addressFor(to, owner.account()));
    var binding =
        new Binding(
            "",
            List.of(),
            flow,
            List.of(),
            owner.account(),
            owner.epoch(),
            "",
            0,
            expiresAt,
            List.of());
    keepFlowOpen(binding);
    synchronized (bindings.lockOf(key)) {
      List<Binding> flows =
          Stream.concat(
                  Stream.of(binding).filter(any -> expiresAt > bindings.nowMillis()),
                  bindings.of(key).stream().filter(old -> !old.flow().equals(flow)))
              .limit(MAX_FLOWS_KEPT_ALIVE)
              .toList();
      if (bindings.hasRoom(key, flows)) {
        var unused = bindings.replace(key, flows);
      }
    }
    return lifetime;
  }

  private void keepFlowOpen(Binding binding) {
    long left = binding.expiresAtMillis() - bindings.nowMillis();
    keepOpen.accept(binding.flow(), Duration.ofMillis(Math.max(0, left)));
  }

  /** Returns where an edge keeps the flows of an address. No Request-URI spells it. */
  static String atUpstream(String address) {
    return AT_UPSTREAM + address;
  }

  static boolean isAtUpstream(String key) {
    return key.startsWith(AT_UPSTREAM);
  }

  /** A malformed value counts as an hour (RFC 3261 section 20.10). */
  private static int seconds(@Nullable String text, int absent) {
    if (text == null) {
      return absent;
    }
    try {
      String digits = Syntax.number(text, "Expires");
      return digits.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt(digits);
    } catch (MalformedException e) {
      return DEFAULT_EXPIRES;
    }
  }

  private static String limited(String text, String what) throws MalformedException {
    if (text.length() > MAX_TEXT) {
      throw new MalformedException(what + " is too long");
    }
    return text;
  }
}
