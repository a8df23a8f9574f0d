package dev.proxychain.proxy.transaction;

import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.transport.Flow;

/** RFC 3261 section 17.1.2. */
final class NonInviteClientTransaction extends ClientTransaction {
  private enum State {
    TRYING,
    PROCEEDING,
    COMPLETED
  }

  private State state = State.TRYING;

  NonInviteClientTransaction(
      TransactionLayer layer,
      long id,
      Flow flow,
      TransactionBudget.Share share,
      byte[] request,
      User user) {
    super(layer, id, flow, share, request, user);
  }

  @Override
  public boolean receive(SipResponse response) {
    if (state != State.COMPLETED) {
      if (response.status() < 200) {
        enterProceeding(response);
      } else {
        enterCompleted(response);
      }
    }
    return true;
  }

  /** Timers E and F run on. */
  private void enterProceeding(SipResponse provisional) {
    state = State.PROCEEDING;
    user().onResponse(provisional);
  }

  /** Absorbs repetitions of the final response until Timer K. */
  private void enterCompleted(SipResponse response) {
    state = State.COMPLETED;
    User last = finish();
    lingerFor(layer.timers.t4());
    last.onResponse(response);
  }

  /** Timer E. */
  @Override
  int retransmit(int waitedMillis) {
    sendRequest();
    return state == State.TRYING
        ? Math.min(2 * waitedMillis, layer.timers.t2())
        : layer.timers.t2();
  }
}
