package dev.proxychain.proxy.routing;

import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import org.jspecify.annotations.Nullable;

/**
 * How a request with a valid dialog token crosses this proxy.
 *
 * @param comesFromItsHop whether its sender is the hop that the token names for this direction
 */
record DialogRoute(DialogTokens.Passage passage, Target target, boolean comesFromItsHop) {

  /** Returns null if the top Route's token was not made for this request's dialog. */
  static @Nullable DialogRoute find(
      Router policy, Envelope request, RouteSet routes, Sender sender) {
    DialogRoute asCaller = follow(policy, request, routes, sender, true);
    if (asCaller != null && asCaller.comesFromItsHop) {
      return asCaller;
    }
    // The token fits both directions if the two ends happen to have the same tag.
    DialogRoute asCallee = follow(policy, request, routes, sender, false);
    return asCallee != null && (asCaller == null || asCallee.comesFromItsHop) ? asCallee : asCaller;
  }

  private static @Nullable DialogRoute follow(
      Router policy, Envelope request, RouteSet routes, Sender sender, boolean fromCaller) {
    DialogTokens tokens = policy.tokens.dialogs();
    Peers peers = policy.site.peers();
    DialogTokens.Passage first = tokens.open(routes.token(), request, fromCaller);
    if (first == null) {
      return null;
    }
    // The dialog passed us again, after a spiral or an upstream that did not stay on its path.
    DialogTokens.Hop to = first.to();
    RouteSet rest = routes.next();
    while (rest.hasDialogToken() && peers.isTrusted(to.flow())) {
      DialogTokens.Passage next = tokens.open(rest.token(), request, fromCaller);
      // The later token says so itself, or a phone could skip the upstream by omitting its Route.
      if (next == null
          || !next.from().flow().equals(to.flow())
          || !(fromCaller ? next.from() : to).chained()) {
        break;
      }
      to = next.to();
      rest = rest.next();
    }
    Flow back = flowTo(first.from(), request.from(), request, policy);
    return new DialogRoute(
        new DialogTokens.Passage(first.from(), to, fromCaller),
        new Target(
            flowTo(to, request.to(), request, policy), routes.requestUri(), rest.values(), ""),
        isAt(back, first.from().asymmetric(), sender, peers));
  }

  private static Flow flowTo(
      DialogTokens.Hop hop, SipUri address, Envelope request, Router policy) {
    return policy.reconnections.flowTo(
        hop, () -> policy.site.addressOfRecord(address), request.callId());
  }

  private static boolean isAt(Flow hop, boolean asymmetric, Sender sender, Peers peers) {
    Flow source = sender.source();
    // Where the Via decides, a neighbour on the same address could claim the hop's port.
    Flow known = asymmetric || source.transport().isStream() ? peers.flowTo(sender) : source;
    return hop.transport() == source.transport()
        && (hop.remote().equals(source.remote()) || hop.remote().equals(known.remote()));
  }
}
