package dev.proxychain.examples.phone;

import dev.proxychain.Header;
import dev.proxychain.jainsip.internal.Messages;
import dev.proxychain.runtime.cli.Terminal;
import gov.nist.javax.sip.Utils;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.net.InetAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.sip.ClientTransaction;
import javax.sip.Dialog;
import javax.sip.DialogTerminatedEvent;
import javax.sip.IOExceptionEvent;
import javax.sip.InvalidArgumentException;
import javax.sip.RequestEvent;
import javax.sip.ResponseEvent;
import javax.sip.ServerTransaction;
import javax.sip.SipException;
import javax.sip.SipListener;
import javax.sip.TimeoutEvent;
import javax.sip.TransactionTerminatedEvent;
import javax.sip.message.Request;
import javax.sip.message.Response;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Handles the requests, responses and time-outs that a phone's stack reports. It knows nothing of
 * authentication.
 */
final class PhoneListener implements SipListener {
  private static final Logger LOG = LoggerFactory.getLogger(Phone.class);
  private static final int MAX_ANSWERED_CALLS = 1000;
  private static final Header ALLOW = new Header("Allow", "INVITE, ACK, BYE, CANCEL, OPTIONS");

  /** The application data of a request other than INVITE. */
  record Reply(CompletableFuture<Outcome> outcome) {}

  private final Line line;
  private final InetAddress proxy;
  private final @Nullable Consumer<Call> onAnswered;
  private final Map<Call, Response> answered = new ConcurrentHashMap<>();

  PhoneListener(Line line, InetAddress proxy, @Nullable Consumer<Call> onAnswered) {
    this.line = line;
    this.proxy = proxy;
    this.onAnswered = onAnswered;
  }

  @Override
  public void processRequest(RequestEvent event) {
    SIPRequest request = (SIPRequest) event.getRequest();
    if (!proxy.equals(request.getRemoteAddress())) {
      return;
    }
    Call call = callOf(event.getDialog());
    try {
      switch (request.getMethod()) {
        case Request.ACK -> onAck(call);
        case Request.INVITE -> onInvite(event, call);
        case Request.BYE -> onBye(event, call);
        case Request.CANCEL, Request.OPTIONS -> respond(event, Response.OK);
        default -> respond(event, Response.METHOD_NOT_ALLOWED);
      }
    } catch (SipException | InvalidArgumentException e) {
      LOG.warn("Could not answer a request: {}", Terminal.printable(e.getMessage()));
    }
  }

  private void onInvite(RequestEvent event, @Nullable Call existing)
      throws SipException, InvalidArgumentException {
    SIPRequest invite = (SIPRequest) event.getRequest();
    if (existing != null) {
      transactionOf(event).sendResponse(accept(invite));
    } else if (invite.getToTag() != null) {
      respond(event, Response.CALL_OR_TRANSACTION_DOES_NOT_EXIST);
    } else if (onAnswered == null || answered.size() >= MAX_ANSWERED_CALLS) {
      respond(event, Response.BUSY_HERE);
    } else {
      ServerTransaction transaction = transactionOf(event);
      var call = new Call(line, invite);
      Response ok = accept(invite);
      call.adopt(transaction.getDialog());
      answered.put(call, ok);
      var unused = call.ended().thenRun(() -> answered.remove(call));
      onAnswered.accept(call);
      transaction.sendResponse(ok);
    }
  }

  private void onAck(@Nullable Call call) {
    Response ok = call == null ? null : answered.get(call);
    if (call != null && ok != null) {
      call.settle(new Outcome(ok, null));
    }
  }

  private void onBye(RequestEvent event, @Nullable Call call)
      throws SipException, InvalidArgumentException {
    respond(event, Response.OK);
    if (call != null) {
      // A BYE can overtake the ACK.
      onAck(call);
      call.end();
    }
  }

  private Response accept(SIPRequest invite) {
    SIPResponse ok = response(invite, Response.OK);
    line.addContact(ok);
    Sdp.addAnswer(ok, invite, line.local.getAddress());
    return ok;
  }

  private void respond(RequestEvent event, int status)
      throws SipException, InvalidArgumentException {
    transactionOf(event).sendResponse(response((SIPRequest) event.getRequest(), status));
  }

  private static SIPResponse response(SIPRequest request, int status) {
    SIPResponse response = request.createResponse(status);
    if (request.getToTag() == null) {
      response.setToTag(Utils.getInstance().generateTag());
    }
    Messages.add(response, ALLOW);
    return response;
  }

  private ServerTransaction transactionOf(RequestEvent event) throws SipException {
    ServerTransaction known = event.getServerTransaction();
    return known == null ? line.provider.getNewServerTransaction(event.getRequest()) : known;
  }

  @Override
  public void processResponse(ResponseEvent event) {
    SIPResponse response = (SIPResponse) event.getResponse();
    if (!response.isFinalResponse()) {
      return;
    }
    Outcome outcome = Outcome.of(event);
    if (outcome.succeeded() && response.getCSeq().getMethod().equals(Request.INVITE)) {
      acknowledge(event);
    }
    settle(event.getClientTransaction(), outcome);
  }

  /** Acknowledges every 2xx, and hangs up on a second phone that answers a forked call. */
  private void acknowledge(ResponseEvent ok) {
    Dialog dialog = ok.getDialog();
    if (dialog == null) {
      return;
    }
    boolean wanted =
        dataOf(ok.getClientTransaction()) instanceof Call call
            ? call.adopt(dialog)
            : callOf(dialog) != null;
    try {
      dialog.sendAck(line.client.createAck(ok));
      if (!wanted) {
        var unused = line.send(dialog.createRequest(Request.BYE));
      }
    } catch (SipException e) {
      LOG.warn("Could not acknowledge an answer: {}", Terminal.printable(e.getMessage()));
    }
  }

  private static void settle(@Nullable ClientTransaction transaction, Outcome outcome) {
    if (dataOf(transaction) instanceof Call call) {
      call.settle(outcome);
    } else if (dataOf(transaction) instanceof Reply reply) {
      reply.outcome().complete(outcome);
    }
  }

  private static @Nullable Object dataOf(@Nullable ClientTransaction transaction) {
    return transaction == null ? null : transaction.getApplicationData();
  }

  private static @Nullable Call callOf(@Nullable Dialog dialog) {
    return dialog != null && dialog.getApplicationData() instanceof Call call ? call : null;
  }

  @Override
  public void processTimeout(TimeoutEvent event) {
    settle(event.getClientTransaction(), Outcome.NO_RESPONSE);
  }

  @Override
  public void processTransactionTerminated(TransactionTerminatedEvent event) {
    settle(event.getClientTransaction(), Outcome.NO_RESPONSE);
  }

  @Override
  public void processDialogTerminated(DialogTerminatedEvent event) {
    Call call = callOf(event.getDialog());
    if (call != null) {
      call.end();
    }
  }

  @Override
  public void processIOException(IOExceptionEvent event) {
    LOG.warn("The connection to the proxy failed");
  }
}
