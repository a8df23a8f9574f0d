package dev.proxychain.proxy.routing;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.token.DialogTokens;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a request goes that has a valid dialog token.
 *
 * @param tokens those that it has used to get there
 * @param comesFromItsHop whether its sender is at a flow of the token's hop for this direction
 */
record DialogRoute(
    DialogTokens.Hops hops, List<String> tokens, Target target, boolean comesFromItsHop) {
  /** Returns null if the top Route's token was not made for this request's dialog. */
  static @Nullable DialogRoute find(
      RequestContext context, DialogTokens tokens, Peers peers, ProvedFlows flows)
      throws MalformedException {
    DialogRoute asCaller = follow(context, tokens, peers, flows, true);
    if (asCaller != null && asCaller.comesFromItsHop) {
      return asCaller;
    }
    // The token fits both directions if the two ends happen to have the same tag.
    DialogRoute asCallee = follow(context, tokens, peers, flows, false);
    return asCallee != null && (asCaller == null || asCallee.comesFromItsHop) ? asCallee : asCaller;
  }

  private static @Nullable DialogRoute follow(
      RequestContext context,
      DialogTokens tokens,
      Peers peers,
      ProvedFlows flows,
      boolean fromCaller)
      throws MalformedException {
    SipRequest request = context.request();
    DialogTokens.Hops first = tokens.open(context.routes().token(), request, fromCaller);
    if (first == null) {
      return null;
    }
    // The dialog passed us again, after a spiral or an upstream that did not stay on its path.
    DialogTokens.Hop to = first.to();
    List<String> used = new ArrayList<>(List.of(context.routes().token()));
    RouteSet rest = context.routes().next();
    while (rest.hasDialogToken() && peers.isTrusted(to.flow())) {
      DialogTokens.Hops next = tokens.open(rest.token(), request, fromCaller);
      // The later token says so itself, or a phone could skip the upstream by omitting its Route.
      if (next == null
          || !next.from().flow().equals(to.flow())
          || !(fromCaller ? next.from() : to).chained()) {
        break;
      }
      used.add(rest.token());
      to = next.to();
      rest = rest.next();
    }
    DialogTokens.Hop from = first.from();
    return new DialogRoute(
        first.leadingTo(to),
        used,
        new Target(flows.flowTo(to, context), rest.requestUri(), rest.values(), Owner.NOBODY),
        flows.includes(
            from, context, flow -> isAt(flow, from.asymmetric(), context.sender(), peers)));
  }

  private static boolean isAt(Flow hop, boolean asymmetric, Sender sender, Peers peers) {
    Flow source = sender.source();
    // Where the Via decides, a neighbour on the same address could claim the hop's port.
    Flow known = asymmetric || source.transport().isStream() ? peers.flowTo(sender) : source;
    return hop.hasSameEnd(source) || hop.hasSameEnd(known);
  }
}
