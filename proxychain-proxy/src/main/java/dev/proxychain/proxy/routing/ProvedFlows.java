package dev.proxychain.proxy.routing;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.table.RateLimit;
import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.locate.LocationService;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.token.DialogTokens;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Transport;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The flows of one end of a dialog. A phone may pick its transport and its port for each request,
 * so besides the flow in the token it has those on which it has authenticated in the dialog, and
 * those that its account has registered. Thread-safe.
 */
final class ProvedFlows {
  private static final int MAX_HOPS = 100_000;
  private static final int MAX_FLOWS_OF_A_HOP = 4;
  // So that one account's calls cannot push everybody else's out of the table.
  private static final int NEW_HOPS_AT_ONCE = 1000;
  private static final Duration NEW_HOP_INTERVAL = Duration.ofSeconds(1);

  // The latest first. A hop's account mark keeps one call from the next.
  private final RecentMap<DialogTokens.Hop, List<Flow>> authenticated = new RecentMap<>(MAX_HOPS);
  private final RateLimit<String> newHops =
      new RateLimit<>(NEW_HOPS_AT_ONCE, NEW_HOP_INTERVAL, MAX_HOPS);
  private final DialogTokens tokens;
  private final LocationService locations;
  private final Owners owners;
  private final RealmBorder border;
  private final Predicate<Flow> isConnected;

  ProvedFlows(
      DialogTokens tokens,
      LocationService locations,
      Owners owners,
      RealmBorder border,
      Predicate<Flow> isConnected) {
    this.tokens = tokens;
    this.locations = locations;
    this.owners = owners;
    this.border = border;
    this.isConnected = isConnected;
  }

  /** Notes where a hop's account has authenticated. */
  void add(DialogTokens.Hop hop, String account, Flow flow) {
    List<Flow> earlier = authenticated.get(hop);
    long now = System.currentTimeMillis();
    if (earlier == null) {
      if (flow.equals(hop.flow()) || newHops.isExhausted(account, now)) {
        return;
      }
      newHops.count(account, now);
    }
    Stream<Flow> all =
        Stream.concat(Stream.of(flow), earlier == null ? Stream.empty() : earlier.stream());
    authenticated.put(hop, all.distinct().limit(MAX_FLOWS_OF_A_HOP).toList());
  }

  /** Returns whether the sender of a request is at one of its hop's flows. */
  boolean includes(DialogTokens.Hop hop, RequestContext context, Predicate<Flow> isSender) {
    return isSender.test(hop.flow())
        || inDialog(hop).stream().anyMatch(isSender)
        || (context.request().followsInvite()
            && registered(hop, context, context.from()).map(Target::flow).anyMatch(isSender));
  }

  /** Returns the flow by which to reach a hop now: the latest that is alive, if any is. */
  Flow flowTo(DialogTokens.Hop hop, RequestContext context) {
    for (Flow flow : inDialog(hop)) {
      if (isAlive(flow)) {
        return flow;
      }
    }
    Flow first = hop.flow();
    if (isAlive(first)) {
      return first;
    }
    // The account may have other devices, so it must be this host, and best this Contact too.
    return registered(hop, context, context.to(), context.target())
        .filter(phone -> phone.flow().remote().getAddress().equals(first.remote().getAddress()))
        .filter(phone -> isAlive(phone.flow()) && isAsSafe(phone.flow(), first))
        .min(Comparator.comparing(phone -> !phone.requestUri().contains(context.target().host())))
        .map(Target::flow)
        .orElse(first);
  }

  private List<Flow> inDialog(DialogTokens.Hop hop) {
    return hop.hasAccount() ? requireNonNullElse(authenticated.get(hop), List.of()) : List.of();
  }

  /** The token has only a mark of the account, so its name must be in one of these addresses. */
  private Stream<Target> registered(
      DialogTokens.Hop hop, RequestContext context, SipUri... addresses) {
    String callId = context.request().callId();
    return Stream.of(addresses)
        .filter(any -> hop.hasAccount())
        .flatMap(address -> border.accountsAt(address, context).stream())
        .flatMap(account -> locations.flowsOf(account).stream())
        .filter(phone -> tokens.accountMark(phone.owner().account(), callId) == hop.accountMark())
        .filter(phone -> phone.routes().isEmpty() && !owners.isSuspect(phone.owner()));
  }

  private boolean isAlive(Flow flow) {
    return !flow.transport().isStream() || isConnected.test(flow);
  }

  private static boolean isAsSafe(Flow other, Flow first) {
    return other.transport() == first.transport() || first.transport() == Transport.TCP;
  }
}
