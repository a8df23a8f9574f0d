package dev.proxychain.proxy.routing;

import dev.proxychain.internal.sip.MalformedException;
import java.util.concurrent.CompletableFuture;

/** The rest of a request's routing, which needs a result that may take a fetch. */
interface Continuation<T> {
  RoutingDecision with(T result) throws MalformedException;

  /** Goes on now if the result is there, and otherwise on the thread that brings it. */
  static <T> RoutingDecision after(
      CompletableFuture<T> result, boolean inAuthenticator, Continuation<T> rest) {
    return result.isDone()
        ? run(rest, result.join())
        : new RoutingDecision.Deferred(result.thenApply(late -> run(rest, late)), inAuthenticator);
  }

  private static <T> RoutingDecision run(Continuation<T> rest, T result) {
    try {
      return rest.with(result);
    } catch (MalformedException e) {
      return RoutingDecision.Reply.badRequest(e);
    }
  }
}
