package dev.proxychain.proxy.call;

import dev.proxychain.proxy.routing.RoutingDecision;

/** Whether an admitted request is within its account's limits, and who then watches it. */
public sealed interface CallDecision permits CallWatcher, CallDecision.Refused {
  record Refused(RoutingDecision.Reply reply) implements CallDecision {}
}
