package dev.proxychain.examples.samples.proxy;

import static java.util.Objects.requireNonNullElse;

import gov.nist.javax.sip.header.ViaList;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import javax.sip.ClientTransaction;
import javax.sip.InvalidArgumentException;
import javax.sip.ServerTransaction;
import javax.sip.SipException;
import javax.sip.message.Request;
import javax.sip.message.Response;

/** Joins a request's server transaction to the client transaction that forwards it. Thread-safe. */
final class ResponseContext {
  private final ProxyStack stack;
  private final ServerTransaction server;
  private final ClientTransaction client;
  private final SIPRequest request;
  private final Peer nextHop;
  private final String toTag;

  private boolean proceeding;
  private boolean cancelled;
  private boolean finished;

  ResponseContext(
      ProxyStack stack, ServerTransaction server, SIPRequest copy, Peer nextHop, String toTag)
      throws SipException {
    this.stack = stack;
    this.server = server;
    this.client = stack.newTransaction(copy, nextHop);
    this.request = (SIPRequest) server.getRequest();
    this.nextHop = nextHop;
    this.toTag = toTag;
  }

  void start() throws SipException {
    server.setApplicationData(this);
    client.setApplicationData(this);
    client.sendRequest();
  }

  /** Passes a response on (RFC 3261 16.7). Returns false if a final one has been sent already. */
  synchronized boolean relay(SIPResponse response) throws SipException, InvalidArgumentException {
    int status = response.getStatusCode();
    if (status < Response.OK && !proceeding) {
      proceeding = true;
      sendCancelIfDue();
    }
    if (finished) {
      return false;
    }
    if (status == Response.SERVICE_UNAVAILABLE) {
      // Passed on, it would say that this proxy can serve nobody.
      response = request.createResponse(Response.SERVER_INTERNAL_ERROR);
      response.setToTag(requireNonNullElse(request.getToTag(), toTag));
    }
    if (status != Response.TRYING) {
      // The request's own Vias, so that the next hop cannot redirect the response.
      response.setHeader((ViaList) request.getViaHeaders().clone());
      server.sendResponse(response);
      finished = status >= Response.OK;
    }
    return true;
  }

  /** Cancels an INVITE (16.10). The next hop's 487 then ends it. */
  synchronized void cancel() throws SipException {
    if (!cancelled && !finished && request.getMethod().equals(Request.INVITE)) {
      cancelled = true;
      sendCancelIfDue();
    }
  }

  /** Answers 408 after timer B or F, and after timer C also stops the ringing (16.8). */
  synchronized void timeOut() throws SipException, InvalidArgumentException {
    if (finished) {
      return;
    }
    try {
      cancel();
    } finally {
      finished = true;
      SIPResponse timeout = request.createResponse(Response.REQUEST_TIMEOUT);
      timeout.setToTag(requireNonNullElse(request.getToTag(), toTag));
      server.sendResponse(timeout);
    }
  }

  // A CANCEL must wait for a provisional response, or it could overtake the INVITE (9.1).
  private void sendCancelIfDue() throws SipException {
    if (cancelled && proceeding) {
      stack.newTransaction((SIPRequest) client.createCancel(), nextHop).sendRequest();
    }
  }
}
