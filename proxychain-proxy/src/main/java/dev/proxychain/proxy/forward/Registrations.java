package dev.proxychain.proxy.forward;

import dev.proxychain.RequestView;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Whoever keeps track of registered phones. */
public interface Registrations {
  /** Applies a REGISTER whole or not at all. Applying it again changes nothing more. */
  CompletableFuture<RoutingDecision.Reply> register(
      RequestView request, Sender sender, RoutingDecision.Register ruling)
      throws MalformedException;

  /**
   * Notes the flow of a phone that an upstream has registered, to keep it alive for as long. Any
   * thread may call this.
   *
   * @param contacts the Contact values of the upstream's 200
   * @param expires its Expires values
   */
  void registeredUpstream(Flow flow, List<String> contacts, List<String> expires)
      throws MalformedException;
}
