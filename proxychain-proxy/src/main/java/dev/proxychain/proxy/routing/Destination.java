package dev.proxychain.proxy.routing;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.locate.CarrierRoute;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.transport.IpAddresses;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one Request-URI stands for. In this order, it is an account's number, an extension, an
 * alias, or something for the operator's routes.
 */
final class Destination {
  private static final RoutingDecision NOT_FOUND =
      RoutingDecision.Reply.refusal(Reason.NO_ROUTE, 404, "Not Found");
  private static final RoutingDecision OTHER_REALM =
      RoutingDecision.Reply.refusal(
          Reason.REALM_NOT_ALLOWED, 403, "Calls To That Realm Not Allowed");

  private final TargetSelector selector;
  private final RequestContext context;
  private final Realms realms;
  private final Peers peers;
  private final SipUri target;
  private final Realm origin;
  // That of the host, or the origin if the address is foreign or has no host.
  private final Realm realm;
  private final boolean ours;
  private final boolean dialled;

  Destination(TargetSelector selector, RequestContext context, Realm origin) {
    this.selector = selector;
    this.context = context;
    this.realms = selector.config.realms();
    this.peers = selector.config.peers();
    this.target = context.target();
    this.origin = origin;
    Realm named = realms.at(target.host(), origin);
    this.realm = requireNonNullElse(named, origin);
    this.ours = named != null;
    this.dialled = ours || target.scheme().equals("tel");
  }

  boolean isSomebody() {
    return ownedNumber() != NumberRange.NONE
        || !phonesAt(target).isEmpty()
        || !holdersOf(target).isEmpty();
  }

  RoutingDecision route(Access access, Admitter admitter) {
    boolean mayReach =
        selector.config.allowsInbound()
            || access.spiral() != null
            || selector.border.mayReach(context, origin, realm);
    long number = ownedNumber();
    List<Target> phones = mayReach ? devices(access) : List.of();
    // A name that only looks like the number, for want of a plus, comes first.
    if (number != NumberRange.NONE && (phones.isEmpty() || target.user().startsWith("+"))) {
      return toNumber(number, access, admitter);
    }
    if (!mayReach) {
      return OTHER_REALM;
    }
    DirectoryEntry.Trunk trunk = ours ? realms.directory().trunk(realm.idOf(target.user())) : null;
    if (trunk != null && !goesUpstreamFirst()) {
      return toTrunk(trunk, target.user(), admitter);
    }
    SipUri international = phones.isEmpty() ? international() : null;
    return international == null || !holdersOf(target).isEmpty()
        ? toAddress(target, phones, access, admitter)
        : toAddress(international, phonesAt(international), access, admitter);
  }

  private long ownedNumber() {
    return dialled ? realms.ownedNumberIn(target, realm) : NumberRange.NONE;
  }

  /** Returns the target as an E.164 number if it is dialled as a national one, or null. */
  private @Nullable SipUri international() {
    long number =
        dialled && !target.user().startsWith("+")
            ? realms.numberIn(target, realm)
            : NumberRange.NONE;
    return number == NumberRange.NONE
        ? null
        : new SipUri("tel", NumberRange.format(number), "", 0, "");
  }

  private List<Target> phonesAt(SipUri address) {
    return selector.locations.find(address, realm);
  }

  private List<Target> holdersOf(SipUri alias) {
    return selector.locations.holdersOf(alias, realm, context.maxBreadth());
  }

  /**
   * An attended transfer calls one device by its Contact. Anybody can register any Contact, so that
   * never overrides a route for the domain, and overrides * only for a transfer.
   */
  private List<Target> devices(Access access) {
    boolean mayBeContact =
        access.level() != TrustLevel.INBOUND
            && !selector.config.isSelf(target)
            && peers.upstreamsOf(realm).isEmpty()
            && peers.routeFor(origin, target.host(), ours || isTransferToAnAddress()) == null;
    Target device =
        mayBeContact ? selector.locations.withContact(context.routes().requestUri(), realm) : null;
    // On our own host it could also be somebody else's address.
    List<Target> phones = phonesAt(target);
    boolean isOneOfThem =
        device != null && phones.stream().anyMatch(phone -> phone.owner().equals(device.owner()));
    return device != null
            && (isOneOfThem || (phones.isEmpty() && (!ours || isTransferToAnAddress())))
        ? List.of(device)
        : phones;
  }

  private boolean isTransferToAnAddress() {
    return !context.request().headers("Replaces").isEmpty()
        && (target.host().endsWith(".invalid") || IpAddresses.literal(target.host()) != null);
  }

  /** At an edge, the caller's own PBX decides what its phones may call. */
  private boolean goesUpstreamFirst() {
    return !context.trusted() && !peers.upstreamsOf(origin).isEmpty();
  }

  private RoutingDecision toNumber(long number, Access access, Admitter admitter) {
    String owner = realms.directory().ownerOf(number);
    if (owner == null) {
      return NOT_FOUND;
    }
    String user = NumberRange.format(number);
    Realm home = realms.of(owner);
    DirectoryEntry.Trunk trunk = realms.directory().trunk(owner);
    if (goesUpstreamFirst()) {
      return toUpstreams(origin, access, admitter, context.routes().requestUri());
    } else if (trunk != null) {
      return toTrunk(trunk, user, admitter);
    } else if (!peers.upstreamsOf(home).isEmpty()) {
      return toUpstreams(home, access, admitter, ProxyConfig.addressIn(home, user));
    }
    var own = new SipUri("sip", AccountIds.nameOf(owner), home.name(), 0, "");
    List<Target> contacts =
        selector.locations.find(own, home).stream()
            .filter(phone -> phone.owner().account().equals(owner))
            .map(phone -> phone.withUser(user))
            .toList();
    return admitter.toPhones(contacts, true, () -> RoutingDecision.Reply.TEMPORARILY_UNAVAILABLE);
  }

  private RoutingDecision toTrunk(DirectoryEntry.Trunk trunk, String user, Admitter admitter) {
    Target contact = selector.trunks.target(trunk, user);
    return contact == null
        ? RoutingDecision.Reply.TEMPORARILY_UNAVAILABLE
        : admitter.admit(List.of(contact), false);
  }

  /**
   * Rings the phones at an address and, unless it is an account's own, the holders of the alias.
   */
  private RoutingDecision toAddress(
      SipUri address, List<Target> phones, Access access, Admitter admitter) {
    Supplier<RoutingDecision> elsewhere = () -> byOperatorsRoutes(access, admitter);
    List<Target> holders = holdersOf(address);
    if (holders.isEmpty() || phones.stream().anyMatch(phone -> phone.owner().alias().isEmpty())) {
      return admitter.toPhones(phones, true, elsewhere);
    }
    Map<List<Object>, Target> all = new LinkedHashMap<>();
    Stream.concat(phones.stream(), holders.stream())
        .forEach(phone -> all.putIfAbsent(List.of(phone.flow(), phone.requestUri()), phone));
    List<Target> shared = all.values().stream().limit(context.maxBreadth()).toList();
    return Continuation.after(
        dialled
            ? selector.owners.isTaken(realm.idOf(address.user()), true, false)
            : completedFuture(false),
        false,
        taken -> admitter.toPhones(taken ? phones : shared, true, elsewhere));
  }

  /** What the sender put in Route counts for nothing here. */
  private RoutingDecision byOperatorsRoutes(Access access, Admitter admitter) {
    if (access.level() == TrustLevel.INBOUND) {
      return NOT_FOUND;
    }
    String digits = peers.hasCarriers() && dialled && realm.equals(origin) ? target.dialled() : "";
    if (digits.isEmpty() || !mayUseCarriers(access)) {
      return byDomain(access, admitter);
    }
    SipUri international = international();
    List<String> spellings =
        international == null ? List.of(digits) : List.of(digits, international.user());
    CarrierRoute route = peers.carrierFor(origin, spellings);
    if (route == null) {
      return byDomain(access, admitter);
    }
    return Continuation.after(
        isExtension(spellings, route, access),
        false,
        extension ->
            extension
                ? byDomain(access, admitter)
                : admitter.toPeers(route.carriers(), route::requestUriAt));
  }

  /** A stateless CANCEL or ACK cannot be challenged, and must follow its INVITE. */
  private boolean mayUseCarriers(Access access) {
    return access.spiral() == null
        && (access.level().mayUseStaticRoutes() || context.request().followsInvite())
        && (access.level() == TrustLevel.AUTHENTICATED || !peers.isCarrier(context.sender()));
  }

  /** With no server to ask, a short number counts as an extension unless a route names it whole. */
  private CompletableFuture<Boolean> isExtension(
      List<String> spellings, CarrierRoute route, Access access) {
    boolean isShort = route.number().length() < Realms.MIN_NATIONAL_DIGITS && !route.exact();
    CompletableFuture<Boolean> any = completedFuture(false);
    for (String name : spellings) {
      any =
          any.thenCombine(
              selector.owners.isTaken(
                  realm.idOf(name), access.level().mayUseStaticRoutes(), isShort),
              Boolean::logicalOr);
    }
    return any;
  }

  private RoutingDecision byDomain(Access access, Admitter admitter) {
    List<Peer> staticRoute = peers.routeFor(origin, target.host(), ours);
    if (staticRoute != null) {
      return access.level().mayUseStaticRoutes()
          ? admitter.toPeers(staticRoute)
          : RoutingDecision.Reply.refusal(Reason.RELAYING_NOT_ALLOWED, 403, "Relaying Not Allowed");
    }
    Realm next = goesUpstreamFirst() ? origin : realm;
    if (peers.upstreamsOf(next).isEmpty()) {
      return ours ? unreachable() : NOT_FOUND;
    }
    return toUpstreams(next, access, admitter, context.routes().requestUri());
  }

  /** The caller gets the same answer for both, and so cannot tell which names exist. */
  private RoutingDecision unreachable() {
    boolean outside =
        target.dialled().length() >= Realms.MIN_NATIONAL_DIGITS
            && !selector.owners.isKnown(realm.idOf(target.user()));
    var reply = RoutingDecision.Reply.TEMPORARILY_UNAVAILABLE;
    return outside ? reply.because(Reason.NO_ROUTE) : reply;
  }

  private RoutingDecision toUpstreams(
      Realm of, Access access, Admitter admitter, String requestUri) {
    return access.level() == TrustLevel.INBOUND || peers.isUpstreamOf(of, context.sender())
        ? NOT_FOUND
        : admitter.toPeers(peers.upstreamsOf(of), flow -> requestUri);
  }
}
