package dev.proxychain.proxy.transaction;

import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.transport.Flow;
import org.jspecify.annotations.Nullable;

/** RFC 3261 section 17.2.2, with the rules of RFC 4320 section 4 for 1xx and 408. */
final class NonInviteServerTransaction extends ServerTransaction {
  private enum State {
    TRYING,
    PROCEEDING,
    COMPLETED,
    TERMINATED
  }

  private State state = State.TRYING;

  NonInviteServerTransaction(
      TransactionLayer layer,
      long id,
      Flow back,
      TransactionBudget.Share share,
      SipRequest request) {
    super(layer, id, back, share, request);
  }

  /** A 100 slows the client's retransmissions to T2, so it waits until they have reached that. */
  @Override
  void start() {
    endStateAfter(layer.timers.t2() - layer.timers.t1());
  }

  private void enterProceeding() {
    state = State.PROCEEDING;
    sendTrying();
  }

  /** No provisional response is sent but our own 100. */
  @Override
  public void respond(int status, byte[] response) {
    if (status >= 200 && (state == State.TRYING || state == State.PROCEEDING)) {
      // A 408 would reach a client that has given up already.
      enterCompleted(status == 408 ? null : response);
    }
  }

  /** Repeats the final response, if there is one, for each retransmission until Timer J. */
  private void enterCompleted(byte @Nullable [] response) {
    state = State.COMPLETED;
    keepOnly(response);
    resend();
    lingerFor(layer.timers.timeout());
  }

  @Override
  public void onRetransmission() {
    resend();
  }

  @Override
  int retransmit(int waitedMillis) {
    throw new IllegalStateException("Only the client retransmits by a timer");
  }

  @Override
  void onStateTimeout() {
    if (state == State.TRYING) {
      enterProceeding();
    } else {
      state = State.TERMINATED;
      destroy();
    }
  }
}
