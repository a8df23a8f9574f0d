package dev.proxychain.internal.relay;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * How a request with a valid dialog token crosses this proxy.
 *
 * @param comesFromItsHop whether its sender is the hop that the token names for this direction
 */
record Crossing(DialogTokens.Passage passage, Target target, boolean comesFromItsHop) {

  /** Returns null if the top Route's token was not made for this request's dialog. */
  static @Nullable Crossing find(
      RelayPolicy policy, Envelope request, RouteSet routes, Sender sender) {
    Crossing asCaller = follow(policy, request, routes, sender, true);
    if (asCaller != null && asCaller.comesFromItsHop) {
      return asCaller;
    }
    // The token fits both directions if the two ends happen to have the same tag.
    Crossing asCallee = follow(policy, request, routes, sender, false);
    return asCallee != null && (asCaller == null || asCallee.comesFromItsHop) ? asCallee : asCaller;
  }

  private static @Nullable Crossing follow(
      RelayPolicy policy, Envelope request, RouteSet routes, Sender sender, boolean fromCaller) {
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
      if (next == null || !next.from().flow().equals(to.flow())) {
        break;
      }
      to = next.to();
      rest = rest.next();
    }
    Flow onward =
        policy.reconnections.flowTo(
            to, policy.site.addressOfRecord(request.to()), request.callId());
    return new Crossing(
        new DialogTokens.Passage(first.from(), to, fromCaller),
        new Target(onward, routes.requestUri(), rest.values(), ""),
        isHop(first.from(), request, sender, peers));
  }

  private static boolean isHop(DialogTokens.Hop hop, Envelope request, Sender sender, Peers peers) {
    InetSocketAddress expected = hop.flow().remote();
    Flow source = sender.source();
    if (hop.flow().transport() != source.transport()
        || !expected.getAddress().equals(source.remote().getAddress())) {
      return false;
    }
    if (expected.equals(source.remote())) {
      return true;
    }
    if (!source.transport().isStream()) {
      return hop.asymmetric() && expected.equals(sender.reply().remote());
    }
    // After a reconnection a re-INVITE proves its user, but its ACK can show only the same host.
    return expected.equals(peers.flowTo(sender).remote())
        || (request.is("ACK") && hop.hasAccount());
  }
}
