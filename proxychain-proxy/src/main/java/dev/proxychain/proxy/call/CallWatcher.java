package dev.proxychain.proxy.call;

import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.transport.Flow;

/** Hears how one forwarded request ends. Only the request's worker calls it. */
public non-sealed interface CallWatcher extends CallDecision {
  /** For a request that changes no call. */
  CallWatcher NONE = new CallWatcher() {};

  /** Takes what cancels the request, until its final response. */
  default void onStart(Runnable cancel) {}

  /**
   * Takes a 2xx that has been passed on. An INVITE may get several, and one after its failure.
   *
   * @param sent the request as that target got it
   */
  default void onSuccess(SipResponse response, SipRequest sent, Target target) {}

  /**
   * Takes the failure that the sender gets.
   *
   * @param last the next hop that was tried last
   */
  default void onFailure(int status, Flow last) {}
}
