package dev.proxychain.jainsip;

import dev.proxychain.Arrival;
import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Verdict;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.internal.log.RepeatedFailures;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.jainsip.internal.JainRequest;
import gov.nist.javax.sip.header.Via;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import gov.nist.javax.sip.stack.MessageChannel;
import gov.nist.javax.sip.stack.SIPMessageValve;
import gov.nist.javax.sip.stack.SIPTransaction;
import gov.nist.javax.sip.stack.SIPTransactionStack;
import gov.nist.javax.sip.stack.ServerRequestInterface;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import javax.sip.SipStack;
import javax.sip.message.Request;
import javax.sip.message.Response;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks each request as it leaves the transport layer, and answers the refused ones statelessly. A
 * listener would be too late: by then the stack has given a dialog the request's CSeq and Contact.
 */
final class AuthenticationValve implements SIPMessageValve {
  private static final Logger LOG = LoggerFactory.getLogger(ServerGuard.class);
  private static final int MAX_REMEMBERED = 4096;
  private static final int DEFAULT_PORT = 5060;

  /** Carried to the listener in a request's application data. An exempt request has no user. */
  record Pass(@Nullable AuthenticatedUser user) {}

  /** What an INVITE shares with its retransmissions, its CANCEL, and the ACK of its failure. */
  private record Key(InetSocketAddress source, int branch, int callId, long sequence) {
    // Hashes, so that a sender cannot choose how much memory an entry takes.
    static Key of(JainRequest request) {
      SIPRequest message = request.message();
      return new Key(
          request.source(),
          String.valueOf(message.getTopmostVia().getBranch()).hashCode(),
          message.getCallId().getCallId().hashCode(),
          message.getCSeq().getSeqNumber());
    }
  }

  private enum Ending {
    CANCELLED,
    REJECTED_IN_DIALOG
  }

  private final ServerGuard guard;
  private final SIPTransactionStack stack;
  private final ResponseTags tags = new ResponseTags(new SecureRandom());
  // Bounded by the authenticator's limit on waiting requests. Who removes an entry answers it.
  private final Map<Key, JainRequest> undecided = new ConcurrentHashMap<>();
  private final RecentMap<Key, Ending> endedInvites = new RecentMap<>(MAX_REMEMBERED);

  private final ConnectionWriters writers = new ConnectionWriters();
  private final RepeatedFailures failures = new RepeatedFailures();

  AuthenticationValve(ServerGuard guard, SIPTransactionStack stack) {
    this.guard = guard;
    this.stack = stack;
  }

  /** Returns whether the stack should go on with the request. If this throws, it does not. */
  @Override
  public boolean processRequest(SIPRequest message, MessageChannel channel) {
    if (message.getApplicationData() instanceof Pass) {
      return true;
    }
    var request = new JainRequest(message);
    if (request.method().equals(Request.ACK)) {
      return !tags.isOwnAck(request) && endedInvites.get(Key.of(request)) == null;
    }
    if (request.method().equals(Request.CANCEL)) {
      return !cancel(request);
    }
    if (!guard.authenticator.covers(request.method()) || isAbsorbedByTransaction(message)) {
      return true;
    }
    if (guard.exempt.test(message, request.source())) {
      message.setApplicationData(new Pass(null));
      return true;
    }
    return check(request);
  }

  private boolean isAbsorbedByTransaction(SIPRequest message) {
    SIPTransaction transaction = stack.findTransaction(message, true);
    return transaction != null
        && transaction.getMethod().equals(message.getMethod())
        && transaction.isMessagePartOfTransaction(message);
  }

  private boolean check(JainRequest request) {
    Key key = Key.of(request);
    if (isInvite(request) && endedInvites.get(key) == Ending.CANCELLED) {
      sendTerminated(request);
      return false;
    }
    Arrival arrival = arrival(request);
    if (undecided.putIfAbsent(key, request) != null) {
      return false;
    }
    CompletableFuture<Verdict> verdict =
        request.authenticate(guard.authenticator, arrival, guard.executor);
    if (verdict.isDone()) {
      return settle(key, request, verdict.join(), Runnable::run);
    }
    var unused = verdict.thenAccept(late -> resume(key, request, late));
    return false;
  }

  private Arrival arrival(JainRequest request) {
    SIPRequest message = request.message();
    boolean known =
        message.getToTag() != null
            && (stack.getDialog(message.getDialogId(true)) != null
                || guard.inKnownDialog.test(message));
    return known ? request.arrival().inKnownDialog() : request.arrival();
  }

  /** Acts on a verdict, and returns whether the request goes on. */
  private boolean settle(Key key, JainRequest request, Verdict verdict, Executor sender) {
    if (!undecided.remove(key, request)) {
      return false;
    }
    if (verdict instanceof Verdict.Accepted accepted) {
      request.message().setApplicationData(new Pass(accepted.user()));
      return guard.stateless || !accepted.retransmission();
    }
    if (verdict instanceof Verdict.Unavailable unavailable) {
      Throwable cause = unavailable.cause();
      if (cause != null && failures.isWorthLogging(cause)) {
        LOG.warn("Requests get 503, since they cannot be checked: {}", Causes.describe(cause));
      }
      LOG.debug("A request could not be checked", cause);
    }
    if (isInvite(request) && request.message().getToTag() != null) {
      // The response keeps the dialog's tag, so only the branch will give its ACK away.
      endedInvites.put(key, Ending.REJECTED_IN_DIALOG);
    }
    sender.execute(() -> send(request.response((Verdict.Rejection) verdict, tags), request));
    return false;
  }

  /** Hands a request that waited back to the stack, as its transport would have. */
  private void resume(Key key, JainRequest request, Verdict verdict) {
    try {
      if (!settle(key, request, verdict, write -> sendLate(request, write)) || !stack.isAlive()) {
        return;
      }
      SIPRequest message = request.message();
      ServerRequestInterface layer = stack.newSIPServerRequest(message, channelOf(request));
      try {
        if (layer != null) {
          layer.processRequest(message, channelOf(request));
        }
      } finally {
        if (layer instanceof SIPTransaction transaction && !transaction.passToListener()) {
          transaction.releaseSem();
        }
      }
    } catch (RuntimeException e) {
      LOG.warn("Lost a request that had waited for a credential", e);
    }
  }

  // Anyone can earn a late rejection, so a peer that stops reading must not hold a shared thread.
  private void sendLate(JainRequest request, Runnable write) {
    if (request.isDatagram()) {
      write.run();
    } else if (!writers.offer(channelOf(request), write)) {
      LOG.debug("Dropped a response to {}, which is not reading", request.source());
    }
  }

  /** Returns whether the CANCEL is for an INVITE that the stack has not seen, and ends both. */
  private boolean cancel(JainRequest cancel) {
    Key key = Key.of(cancel);
    JainRequest invite = undecided.get(key);
    if (invite != null && isInvite(invite) && undecided.remove(key, invite)) {
      endedInvites.put(key, Ending.CANCELLED);
      sendTerminated(invite);
    } else if (endedInvites.get(key) != Ending.CANCELLED) {
      return false;
    }
    send(cancel.response(Response.OK, "OK", tags), cancel);
    return true;
  }

  private void sendTerminated(JainRequest invite) {
    send(invite.response(Response.REQUEST_TERMINATED, "Request Terminated", tags), invite);
  }

  /** Answers on the request's connection, or to its source: a Via cannot name another host. */
  private static void send(SIPResponse response, JainRequest request) {
    try {
      if (request.isDatagram()) {
        Via via = response.getTopmostVia();
        int sentBy = via.getPort() > 0 ? via.getPort() : DEFAULT_PORT;
        int port = via.hasParameter(Via.RPORT) ? request.source().getPort() : sentBy;
        channelOf(request).sendMessage(response, request.source().getAddress(), port);
      } else {
        channelOf(request).sendMessage(response);
      }
    } catch (IOException e) {
      LOG.debug("Could not answer {}", request.source(), e);
    }
  }

  private static MessageChannel channelOf(JainRequest request) {
    return (MessageChannel) request.message().getMessageChannel();
  }

  private static boolean isInvite(JainRequest request) {
    return request.method().equals(Request.INVITE);
  }

  @Override
  public boolean processResponse(Response response, MessageChannel channel) {
    return true;
  }

  @Override
  public void init(SipStack stack) {}

  @Override
  public void destroy() {
    undecided.clear();
  }
}
