package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.message.HeldRequest;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transport.Sender;

/** How admitted requests are sent on. The defaults are for a way that keeps no transactions. */
public interface Forwarding<R extends HeldRequest<R>> {
  /** Forwards a request that has been cleaned and filtered. */
  void forward(R request, Admission admission, TransactionKey key) throws MalformedException;

  /** Returns whether this request belonged to a transaction, and needs nothing more. */
  default boolean absorb(R request, Sender sender, TransactionKey key) {
    return false;
  }

  /** Returns whether there is no room for another transaction. Calls in progress have more. */
  default boolean isFull(boolean inDialog) {
    return false;
  }

  /** Answers through the request's transaction, and returns whether one was waiting for that. */
  default boolean abort(R request, TransactionKey key, RoutingDecision.Reply reply) {
    return false;
  }
}
