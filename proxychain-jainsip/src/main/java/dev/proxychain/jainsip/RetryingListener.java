package dev.proxychain.jainsip;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.jainsip.internal.ForwardingListener;
import gov.nist.javax.sip.ClientTransactionExt;
import gov.nist.javax.sip.ResponseEventExt;
import gov.nist.javax.sip.message.SIPResponse;
import javax.sip.ClientTransaction;
import javax.sip.ResponseEvent;
import javax.sip.SipException;
import javax.sip.SipListener;
import javax.sip.TransactionTerminatedEvent;
import javax.sip.message.Response;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers challenges, and hides the attempts that they ended from the application. */
final class RetryingListener extends ForwardingListener {
  private static final Logger LOG = LoggerFactory.getLogger(AuthenticatingClient.class);

  /** The event of a challenge that ends its request. */
  static final class EndingEvent extends ResponseEventExt {
    final @Nullable ChallengeOutcome failure;

    EndingEvent(ResponseEvent event, Response response, @Nullable ChallengeOutcome failure) {
      super(
          event.getSource(),
          (ClientTransactionExt) event.getClientTransaction(),
          event.getDialog(),
          response);
      this.failure = failure;
      if (event instanceof ResponseEventExt original) {
        setRemoteIpAddress(original.getRemoteIpAddress());
        setRemotePort(original.getRemotePort());
      }
    }
  }

  private interface Retry {
    ChallengeOutcome send() throws SipException;
  }

  private final ClientGroup group;

  RetryingListener(ClientGroup group, SipListener application) {
    super(application);
    this.group = group;
  }

  /** Returns the group whose {@code wrap} returned this listener, or null. */
  static @Nullable ClientGroup groupOf(SipListener listener) {
    return fromStack(listener) instanceof RetryingListener retrying ? retrying.group : null;
  }

  @Override
  public void processResponse(ResponseEvent event) {
    ClientTransaction transaction = event.getClientTransaction();
    SentRequest request = transaction == null ? null : group.requests.get(transaction);
    if (transaction == null) {
      onStatelessResponse(event);
    } else if (request == null) {
      super.processResponse(event);
    } else if (request.transaction().equals(transaction)) {
      onResponse(request, event);
    }
  }

  private void onStatelessResponse(ResponseEvent event) {
    SIPResponse response = (SIPResponse) event.getResponse();
    StatelessRequest request =
        group.statelessAttempts.get(StatelessAttempts.AttemptId.of(response));
    if (request == null) {
      super.processResponse(event);
    } else if (isChallenge(response.getStatusCode())) {
      answer(event, () -> request.onChallenge(response));
    } else if (request.isLatest(response)) {
      if (response.isFinalResponse()) {
        request.onFinal();
      }
      super.processResponse(event);
    }
  }

  private void onResponse(SentRequest request, ResponseEvent event) {
    int status = event.getResponse().getStatusCode();
    if (status < Response.OK) {
      try {
        request.onProvisional();
      } catch (SipException e) {
        LOG.warn("Could not send a CANCEL", e);
      }
      super.processResponse(event);
      return;
    }
    boolean cancelled = request.onFinal();
    if (!isChallenge(status)) {
      super.processResponse(event);
    } else if (cancelled) {
      super.processResponse(new EndingEvent(event, terminated(event), null));
    } else {
      answer(event, () -> request.onChallenge(event.getResponse()));
    }
  }

  private static boolean isChallenge(int status) {
    return status == Response.UNAUTHORIZED || status == Response.PROXY_AUTHENTICATION_REQUIRED;
  }

  private void answer(ResponseEvent challenge, Retry retry) {
    ChallengeOutcome outcome;
    try {
      outcome = retry.send();
    } catch (SipException | IllegalArgumentException e) {
      LOG.warn("Could not send a request again after its challenge", e);
      outcome = ChallengeOutcome.GAVE_UP;
    }
    if (outcome != ChallengeOutcome.RETRY) {
      super.processResponse(new EndingEvent(challenge, challenge.getResponse(), outcome));
    }
  }

  private static Response terminated(ResponseEvent challenge) {
    SIPResponse response = (SIPResponse) challenge.getResponse().clone();
    response.removeHeader(AuthHeader.PROXY_AUTHENTICATE);
    response.removeHeader(AuthHeader.WWW_AUTHENTICATE);
    response.getStatusLine().setStatusCode(Response.REQUEST_TERMINATED);
    response.setReasonPhrase("Request Terminated");
    return response;
  }

  @Override
  public void processTransactionTerminated(TransactionTerminatedEvent event) {
    ClientTransaction transaction = event.getClientTransaction();
    SentRequest request = event.isServerTransaction() ? null : group.requests.remove(transaction);
    if (request == null || request.transaction().equals(transaction)) {
      super.processTransactionTerminated(event);
    }
  }
}
