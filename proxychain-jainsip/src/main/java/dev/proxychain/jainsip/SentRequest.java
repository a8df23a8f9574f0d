package dev.proxychain.jainsip;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientExchange;
import gov.nist.javax.sip.TransactionExt;
import gov.nist.javax.sip.message.SIPRequest;
import javax.sip.ClientTransaction;
import javax.sip.Dialog;
import javax.sip.InvalidArgumentException;
import javax.sip.SipException;
import javax.sip.SipProvider;
import javax.sip.message.Request;
import javax.sip.message.Response;
import org.jspecify.annotations.Nullable;

/**
 * A request that an {@link AuthenticatingClient} sent, through all its retries. Keep it to cancel
 * an INVITE: the transaction that you passed to {@code send} is over after a challenge, and a
 * CANCEL made from that one stops nothing. Thread-safe.
 */
public final class SentRequest {
  private final AuthenticatingClient client;
  private final ClientGroup group;
  private final SipProvider provider;
  private final @Nullable Dialog dialog;
  private final boolean toOwnProxy;
  private final ClientExchange exchange;
  // A copy, since the stack may let go of a transaction's request once it is answered.
  private final SIPRequest template;

  private volatile ClientTransaction current;
  private boolean proceeding;
  private boolean cancelled;

  SentRequest(
      AuthenticatingClient client,
      ClientGroup group,
      ClientTransaction first,
      @Nullable Dialog dialog) {
    String ownProxy = client.ownProxyOf(first);
    this.client = client;
    this.group = group;
    this.provider = ((TransactionExt) first).getSipProvider();
    this.dialog = dialog;
    this.toOwnProxy = ownProxy != null;
    this.exchange = client.begin(ownProxy);
    Credentials.remove(first.getRequest());
    this.template = (SIPRequest) first.getRequest().clone();
    this.current = first;
  }

  /** Returns the transaction of the latest attempt. */
  public ClientTransaction transaction() {
    return current;
  }

  /**
   * Cancels an INVITE, whichever attempt is under way. The CANCEL waits for a provisional response
   * (RFC 3261 section 9.1). If a challenge comes instead there is no retry, and the listener gets
   * 487. After a final response this does nothing.
   */
  public void cancel() throws SipException {
    if (!template.getMethod().equals(Request.INVITE)) {
      throw new IllegalStateException("Only an INVITE can be cancelled (RFC 3261 section 9.1)");
    }
    boolean due;
    synchronized (this) {
      due = proceeding && !cancelled;
      cancelled = true;
    }
    if (due) {
      sendCancel();
    }
  }

  void onProvisional() throws SipException {
    boolean due;
    synchronized (this) {
      due = cancelled && !proceeding;
      proceeding = true;
    }
    if (due) {
      sendCancel();
    }
  }

  /** Returns whether the request was cancelled. */
  synchronized boolean onFinal() {
    proceeding = false;
    return cancelled;
  }

  private void sendCancel() throws SipException {
    provider.getNewClientTransaction(current.createCancel()).sendRequest();
  }

  /** Answers a challenge, if it can be answered. */
  ChallengeOutcome onChallenge(Response challenge) throws SipException {
    ChallengeOutcome outcome = exchange.onChallenge(Credentials.challenges(challenge));
    if (outcome == ChallengeOutcome.RETRY) {
      setSequence(template, template.getCSeq().getSeqNumber() + 1);
      transmit(nextAttempt());
    }
    return outcome;
  }

  private ClientTransaction nextAttempt() throws SipException {
    SIPRequest request = (SIPRequest) template.clone();
    request.getTopmostVia().removeParameter("branch");
    ClientTransaction next = provider.getNewClientTransaction(request);
    if (toOwnProxy && client.ownProxyOf(next) == null) {
      next.terminate();
      throw new SipException("The retry would go to a next hop that is not an own proxy");
    }
    next.setApplicationData(current.getApplicationData());
    Dialog challenged = dialog == null ? current.getDialog() : null;
    if (challenged != null) {
      Dialog fresh = next.getDialog() == null ? provider.getNewDialog(next) : next.getDialog();
      fresh.setApplicationData(challenged.getApplicationData());
    }
    return next;
  }

  void transmit(ClientTransaction attempt) throws SipException {
    ClientTransaction previous = current;
    current = attempt;
    group.requests.put(attempt, this);
    try {
      if (dialog == null) {
        Credentials.add(attempt.getRequest(), exchange);
        attempt.sendRequest();
      } else {
        transmitInDialog(attempt, dialog);
      }
    } catch (SipException | RuntimeException e) {
      group.requests.remove(attempt);
      current = previous;
      throw e;
    }
  }

  // The dialog renumbers a request whose CSeq is not its next, which would void the answer.
  private void transmitInDialog(ClientTransaction attempt, Dialog dialog) throws SipException {
    SIPRequest request = (SIPRequest) attempt.getRequest();
    synchronized (dialog) {
      setSequence(
          request, Math.max(request.getCSeq().getSeqNumber(), dialog.getLocalSeqNumber() + 1));
      Credentials.add(request, exchange);
      dialog.sendRequest(attempt);
    }
  }

  static void setSequence(SIPRequest request, long sequence) throws SipException {
    try {
      request.getCSeq().setSeqNumber(sequence);
    } catch (InvalidArgumentException e) {
      throw new SipException("The CSeq has reached its limit", e);
    }
  }
}
