package dev.proxychain.jainsip;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientExchange;
import dev.proxychain.jainsip.StatelessAttempts.AttemptId;
import gov.nist.javax.sip.Utils;
import gov.nist.javax.sip.header.To;
import gov.nist.javax.sip.header.Via;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.text.ParseException;
import javax.sip.SipException;
import javax.sip.SipProvider;
import javax.sip.message.Request;
import org.jspecify.annotations.Nullable;

/** A request that was sent without a transaction, through all its retries. Thread-safe. */
final class StatelessRequest {
  /** What is needed until the final response. */
  private record Pending(AuthenticatingClient client, ClientExchange exchange, SIPRequest latest) {}

  private final StatelessAttempts attempts;
  private final SipProvider provider;
  private final boolean toOwnProxy;
  private AttemptId latestId;
  private @Nullable Pending pending;
  private @Nullable ChallengeOutcome failure;

  private StatelessRequest(
      StatelessAttempts attempts, SipProvider provider, boolean toOwnProxy, AttemptId first) {
    this.attempts = attempts;
    this.provider = provider;
    this.toOwnProxy = toOwnProxy;
    this.latestId = first;
  }

  /** Sends a request, or its latest attempt again if it is under way. */
  static void send(
      AuthenticatingClient client,
      StatelessAttempts attempts,
      SipProvider provider,
      SIPRequest request)
      throws SipException {
    if (request.getTopmostVia() == null) {
      throw new SipException("The request has no Via");
    }
    if (request.getTopmostVia().getBranch() == null) {
      setNewBranch(request);
    }
    AttemptId id = AttemptId.of(request);
    StatelessRequest earlier = attempts.get(id);
    if (earlier == null || !earlier.retransmitFor(client)) {
      String ownProxy = client.ownProxyOf(provider, request);
      new StatelessRequest(attempts, provider, ownProxy != null, id)
          .transmit(client, client.begin(ownProxy), (SIPRequest) request.clone());
    }
  }

  private synchronized void transmit(
      AuthenticatingClient client, ClientExchange exchange, SIPRequest attempt)
      throws SipException {
    Credentials.remove(attempt);
    Credentials.add(attempt, exchange);
    latestId = AttemptId.of(attempt);
    pending = new Pending(client, exchange, attempt);
    attempts.put(latestId, this);
    sendCopy(attempt);
  }

  private synchronized boolean retransmitFor(AuthenticatingClient client) throws SipException {
    if (pending == null || !pending.client().equals(client)) {
      return false;
    }
    sendCopy(pending.latest());
    return true;
  }

  // A copy, because the router rewrites a request that has a strict route.
  private void sendCopy(SIPRequest request) throws SipException {
    provider.sendRequest((Request) request.clone());
  }

  /** Returns whether the response is to the latest attempt, and so the application's to see. */
  synchronized boolean isLatest(SIPResponse response) {
    return latestId.equals(AttemptId.of(response));
  }

  synchronized void onFinal() {
    pending = null;
  }

  /** Answers a challenge to any of the attempts, if it can be answered. */
  synchronized ChallengeOutcome onChallenge(SIPResponse challenge) throws SipException {
    Pending now = pending;
    if (!isLatest(challenge)) {
      // The server has repeated itself, so the ACK or the retry may have been lost.
      if (now != null) {
        acknowledge(now.latest(), challenge);
        sendCopy(now.latest());
      }
      return ChallengeOutcome.RETRY;
    }
    if (now == null) {
      return failure == null ? ChallengeOutcome.GAVE_UP : failure;
    }
    pending = null;
    ChallengeOutcome outcome = now.exchange().onChallenge(Credentials.challenges(challenge));
    if (outcome == ChallengeOutcome.RETRY) {
      retry(now, challenge);
    } else {
      failure = outcome;
    }
    return outcome;
  }

  private void retry(Pending challenged, SIPResponse challenge) throws SipException {
    var next = (SIPRequest) challenged.latest().clone();
    if (toOwnProxy && challenged.client().ownProxyOf(provider, next) == null) {
      throw new SipException("The retry would go to a next hop that is not an own proxy");
    }
    acknowledge(challenged.latest(), challenge);
    SentRequest.setSequence(next, next.getCSeq().getSeqNumber() + 1);
    setNewBranch(next);
    transmit(challenged.client(), challenged.exchange(), next);
  }

  /** Does what an INVITE's transaction would (RFC 3261 section 17.1.1.3). */
  private void acknowledge(SIPRequest attempt, SIPResponse challenge) throws SipException {
    if (!attempt.getMethod().equals(Request.INVITE)) {
      return;
    }
    try {
      SIPRequest ack = attempt.createErrorAck((To) challenge.getTo());
      ack.getTopmostVia().setBranch(challenge.getTopmostVia().getBranch());
      SentRequest.setSequence(ack, challenge.getCSeq().getSeqNumber());
      provider.sendRequest(ack);
    } catch (ParseException e) {
      throw new SipException("The challenge cannot be acknowledged", e);
    }
  }

  private static void setNewBranch(SIPRequest request) {
    request.getTopmostVia().getParameters().set(Via.BRANCH, Utils.getInstance().generateBranchId());
  }
}
