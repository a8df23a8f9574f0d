package dev.proxychain.proxy.transaction;

import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.transport.Flow;

/** RFC 3261 section 17.2.1, with the Accepted state of RFC 6026 section 7.1. */
final class InviteServerTransaction extends ServerTransaction {
  private enum State {
    PROCEEDING,
    ACCEPTED,
    COMPLETED,
    CONFIRMED,
    TERMINATED
  }

  private State state = State.PROCEEDING;

  InviteServerTransaction(
      TransactionLayer layer,
      long id,
      Flow back,
      TransactionBudget.Share share,
      SipRequest request) {
    super(layer, id, back, share, request);
  }

  /** A proxy cannot know that a response will come within 200 ms, so it sends 100 at once. */
  @Override
  void start() {
    sendTrying();
  }

  @Override
  public void respond(int status, byte[] response) {
    if (status / 100 == 2) {
      // In any state: each 2xx is a dialog, which the caller must end if it is unwanted (16.7).
      layer.transport.send(flow, response);
    }
    if (state != State.PROCEEDING) {
      return;
    }
    if (status < 200) {
      sendProvisional(response);
    } else if (status < 300) {
      enterAccepted();
    } else {
      enterCompleted(response);
    }
  }

  /** The callee repeats its 2xx by itself, so this only absorbs the INVITE until Timer L. */
  private void enterAccepted() {
    state = State.ACCEPTED;
    keepOnly(null);
    endStateAfter(layer.timers.timeout());
  }

  /** Repeats the failure at Timer G, until an ACK or Timer H. */
  private void enterCompleted(byte[] failure) {
    state = State.COMPLETED;
    keepOnly(failure);
    resend();
    retransmitUntilTimeout();
  }

  /** Absorbs further ACKs until Timer I. */
  private void enterConfirmed() {
    state = State.CONFIRMED;
    keepOnly(null);
    lingerFor(layer.timers.t4());
  }

  @Override
  public void onRetransmission() {
    if (state == State.PROCEEDING || state == State.COMPLETED) {
      resend();
    }
  }

  @Override
  public boolean absorbsAck() {
    if (state == State.COMPLETED) {
      enterConfirmed();
      return true;
    }
    return state == State.CONFIRMED;
  }

  @Override
  int retransmit(int waitedMillis) {
    resend();
    return Math.min(2 * waitedMillis, layer.timers.t2());
  }

  /** Timer H, I or L. */
  @Override
  void onStateTimeout() {
    state = State.TERMINATED;
    destroy();
  }
}
