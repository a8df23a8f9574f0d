package dev.proxychain.examples.samples.proxy;

import dev.proxychain.jainsip.ServerGuard;
import gov.nist.javax.sip.ServerTransactionExt;
import gov.nist.javax.sip.header.MaxForwards;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.text.ParseException;
import javax.sip.DialogTerminatedEvent;
import javax.sip.IOExceptionEvent;
import javax.sip.InvalidArgumentException;
import javax.sip.RequestEvent;
import javax.sip.ResponseEvent;
import javax.sip.ServerTransaction;
import javax.sip.SipException;
import javax.sip.SipListener;
import javax.sip.TimeoutEvent;
import javax.sip.Transaction;
import javax.sip.TransactionTerminatedEvent;
import javax.sip.header.ProxyRequireHeader;
import javax.sip.message.Request;
import javax.sip.message.Response;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out the {@link Router}'s decisions, and relays responses (RFC 3261 16.6 and 16.7). */
final class ProxyListener implements SipListener {
  private static final Logger log = LoggerFactory.getLogger(ProxyListener.class);
  private static final int MAX_FORWARDS = 70;

  private final ProxyStack stack;
  private final Router router;
  private final Registrar registrar;
  private final Tokens tokens;
  private final boolean stateless;

  ProxyListener(
      ProxyStack stack, Router router, Registrar registrar, Tokens tokens, ProxySettings settings) {
    this.stack = stack;
    this.router = router;
    this.registrar = registrar;
    this.tokens = tokens;
    this.stateless = settings.stateless();
  }

  @Override
  public void processRequest(RequestEvent event) {
    var request = (SIPRequest) event.getRequest();
    try {
      Peer sender = Peer.stampSender(request);
      if (request.getMaxForwards() == null) {
        request.setHeader(new MaxForwards(MAX_FORWARDS));
      }
      if (!isComplete(request)) {
        reply(request, null, request.createResponse(Response.BAD_REQUEST));
      } else if (stateless || request.getMethod().equals(Request.ACK)) {
        handle(event, sender, null);
      } else if (request.getMethod().equals(Request.CANCEL)) {
        cancel(request, transactionOf(event));
      } else {
        handle(event, sender, transactionOf(event));
      }
    } catch (SipException
        | ParseException
        | InvalidArgumentException
        | IllegalArgumentException e) {
      dropped("request", e);
    }
  }

  private void handle(RequestEvent event, Peer sender, @Nullable ServerTransaction transaction)
      throws SipException, ParseException, InvalidArgumentException {
    var request = (SIPRequest) event.getRequest();
    if (request.getMethod().equals(Request.ACK)
        && tokens.toTag(request).equals(request.getToTag())) {
      return; // It acknowledges the proxy's own refusal.
    }
    var copy = (SIPRequest) request.clone();
    Router.Decision decision = router.route(copy, ServerGuard.user(event).isPresent());
    if (decision instanceof Router.Forward forward) {
      prepare(copy, sender, forward);
      forward(request, copy, forward.nextHop(), transaction);
    } else if (decision instanceof Router.Reject reject) {
      reply(
          request,
          transaction,
          reject.status() == Response.BAD_EXTENSION
              ? Responses.badExtension(request, ProxyRequireHeader.NAME)
              : request.createResponse(reject.status()));
    } else {
      // A registrar always needs a transaction, or a retransmission would be out of order.
      ServerTransaction own = transaction == null ? transactionOf(event) : transaction;
      reply(request, own, registrar.register(request, sender));
    }
  }

  private void prepare(SIPRequest copy, Peer sender, Router.Forward forward)
      throws SipException, ParseException, InvalidArgumentException {
    Peer nextHop = forward.nextHop();
    copy.getMaxForwards().decrementMaxForwards();
    // The next hop may believe this header because it comes from a proxy (RFC 3325).
    copy.removeHeader("P-Asserted-Identity");
    if (forward.recordRoute()) {
      // Each side needs an entry with its own transport (RFC 5658).
      String token = tokens.dialogToken(copy, sender, nextHop);
      copy.addFirst(stack.recordRoute(sender, token));
      if (!nextHop.transport().equals(sender.transport())) {
        copy.addFirst(stack.recordRoute(nextHop, token));
      }
    }
    copy.addFirst(stack.via(nextHop, tokens.branch(copy)));
  }

  private void forward(
      SIPRequest request, SIPRequest copy, Peer nextHop, @Nullable ServerTransaction transaction)
      throws SipException, ParseException, InvalidArgumentException {
    try {
      if (transaction == null) {
        stack.send(copy, nextHop);
      } else {
        new ResponseContext(stack, transaction, copy, nextHop, tokens.toTag(request)).start();
      }
    } catch (SipException e) {
      // A transport error counts as a 503, which a proxy passes on as 500 (16.9 and 16.7 step 6).
      log.debug("Cannot send to {}", nextHop);
      reply(request, transaction, request.createResponse(Response.SERVER_INTERNAL_ERROR));
    }
  }

  // An unmatched CANCEL is not forwarded, since this proxy sent every INVITE with a transaction.
  private void cancel(SIPRequest cancel, ServerTransaction transaction)
      throws SipException, ParseException, InvalidArgumentException {
    ServerTransaction invite = ((ServerTransactionExt) transaction).getCanceledInviteTransaction();
    int status = invite == null ? Response.CALL_OR_TRANSACTION_DOES_NOT_EXIST : Response.OK;
    reply(cancel, transaction, cancel.createResponse(status));
    if (invite != null && invite.getApplicationData() instanceof ResponseContext context) {
      context.cancel();
    }
  }

  private void reply(
      SIPRequest request, @Nullable ServerTransaction transaction, SIPResponse response)
      throws SipException, ParseException, InvalidArgumentException {
    if (request.getMethod().equals(Request.ACK)) {
      return;
    }
    if (response.getToTag() == null) {
      response.getTo().setTag(tokens.toTag(request));
    }
    if (transaction == null) {
      stack.provider().sendResponse(response);
    } else {
      transaction.sendResponse(response);
    }
  }

  private ServerTransaction transactionOf(RequestEvent event) throws SipException {
    return event.getServerTransaction() != null
        ? event.getServerTransaction()
        : stack.provider().getNewServerTransaction(event.getRequest());
  }

  private static boolean isComplete(SIPRequest request) {
    try {
      request.checkHeaders();
      return true;
    } catch (ParseException missingHeader) {
      return false;
    }
  }

  @Override
  public void processResponse(ResponseEvent event) {
    var response = (SIPResponse) event.getResponse().clone();
    ResponseContext context = contextOf(event.getClientTransaction());
    try {
      if (context != null && context.relay(response)) {
        return;
      }
      // Of a stateful proxy's responses, only a 2xx to INVITE outlives its transaction.
      boolean expected =
          stateless
              || (response.getStatusCode() / 100 == 2
                  && response.getCSeq().getMethod().equals(Request.INVITE));
      if (expected && tokens.removeOwnVia(response)) {
        stack.provider().sendResponse(response);
      }
    } catch (SipException | InvalidArgumentException e) {
      dropped("response", e);
    }
  }

  @Override
  public void processTimeout(TimeoutEvent event) {
    // Either transaction's lifetime may end first, and the server's cannot answer after that.
    ResponseContext context =
        contextOf(
            event.isServerTransaction()
                ? event.getServerTransaction()
                : event.getClientTransaction());
    try {
      if (context != null) {
        context.timeOut();
      }
    } catch (SipException | InvalidArgumentException e) {
      dropped("408", e);
    }
  }

  // The transaction that suffered it fails at once or times out, and is answered then.
  @Override
  public void processIOException(IOExceptionEvent event) {
    log.debug("Lost the connection to {} port {}", event.getHost(), event.getPort());
  }

  @Override
  public void processTransactionTerminated(TransactionTerminatedEvent event) {}

  @Override
  public void processDialogTerminated(DialogTerminatedEvent event) {}

  private static @Nullable ResponseContext contextOf(@Nullable Transaction transaction) {
    return transaction == null ? null : (ResponseContext) transaction.getApplicationData();
  }

  // Only the class, since JAIN-SIP's exceptions can quote a message with its credentials.
  private static void dropped(String what, Exception cause) {
    log.debug("Dropped a {}: {}", what, cause.getClass().getSimpleName());
  }
}
