package dev.proxychain.proxy.transaction;

import static java.util.Objects.requireNonNull;

import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.transport.Flow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** RFC 3261 section 17.1.1, with the Accepted state of RFC 6026 section 7.2, and its CANCEL. */
final class InviteClientTransaction extends ClientTransaction {
  private enum State {
    CALLING,
    PROCEEDING,
    ACCEPTED,
    COMPLETED
  }

  private record Sent(SipRequest invite, String branch) {}

  private State state = State.CALLING;
  private @Nullable Sent sent;
  private byte @Nullable [] ack;
  private @Nullable List<String> cancelledFor;

  InviteClientTransaction(
      TransactionLayer layer,
      long id,
      Flow flow,
      TransactionBudget.Share share,
      SipRequest invite,
      String branch,
      User user) {
    super(layer, id, flow, share, invite.encode(), user);
    this.sent = new Sent(invite, branch);
  }

  @Override
  public boolean receive(SipResponse response) {
    int statusClass = response.status() / 100;
    if (state == State.CALLING || state == State.PROCEEDING) {
      switch (statusClass) {
        case 1 -> enterProceeding(response);
        case 2 -> enterAccepted(response);
        default -> enterCompleted(response);
      }
      return true;
    }
    if (state == State.COMPLETED && statusClass > 2) {
      sendAck();
    }
    // A 2xx can follow a failure too, if the INVITE forked further on.
    return statusClass != 2;
  }

  /** Stops Timers A and B. How long it may ring is the user's Timer C. */
  private void enterProceeding(SipResponse provisional) {
    if (state == State.CALLING) {
      state = State.PROCEEDING;
      stopTimer();
      if (cancelledFor != null) {
        sendCancel(cancelledFor);
      }
    }
    user().onResponse(provisional);
  }

  /** Lets only further 2xx responses through, until Timer M. */
  private void enterAccepted(SipResponse success) {
    state = State.ACCEPTED;
    sent = null;
    User last = finish();
    endStateAfter(layer.timers.timeout());
    last.onResponse(success);
  }

  /** Acknowledges the failure, and each repetition of it until Timer D. */
  private void enterCompleted(SipResponse failure) {
    state = State.COMPLETED;
    ack = requireNonNull(sent).invite.ack(failure);
    sent = null;
    User last = finish();
    holdBytes(ack.length);
    sendAck();
    lingerFor(layer.timers.timeout());
    last.onResponse(failure);
  }

  private void sendAck() {
    layer.transport.send(flow, requireNonNull(ack));
  }

  /**
   * A CANCEL must not overtake its INVITE, so it waits for a provisional response (section 9.1).
   */
  @Override
  public void cancel(List<String> reasons) {
    if (isPending() && cancelledFor == null) {
      cancelledFor = reasons;
      if (state == State.PROCEEDING) {
        sendCancel(reasons);
      }
    }
  }

  private void sendCancel(List<String> reasons) {
    Sent original = requireNonNull(sent);
    byte[] cancel = original.invite.cancel(reasons);
    // The INVITE's own final response tells the outcome.
    long cancelId = layer.ids.client(original.invite, original.branch, "CANCEL");
    layer.start(
        new NonInviteClientTransaction(layer, cancelId, flow, share, cancel, User.NOBODY),
        cancel.length);
    // A phone of RFC 2543 sends no 487.
    endStateAfter(layer.timers.timeout());
  }

  /** Timer A. */
  @Override
  int retransmit(int waitedMillis) {
    sendRequest();
    return 2 * waitedMillis;
  }
}
