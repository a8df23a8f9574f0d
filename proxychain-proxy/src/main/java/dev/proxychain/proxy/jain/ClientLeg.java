package dev.proxychain.proxy.jain;

import dev.proxychain.proxy.transport.Flow;
import gov.nist.javax.sip.message.SIPMessage;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import gov.nist.javax.sip.stack.MessageChannel;
import gov.nist.javax.sip.stack.SIPClientTransaction;
import gov.nist.javax.sip.stack.SIPDialog;
import gov.nist.javax.sip.stack.SIPTransaction;
import gov.nist.javax.sip.stack.ServerResponseInterface;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import javax.sip.SipException;
import javax.sip.TransactionState;

/** One of JAIN-SIP's client transactions, along a flow. */
final class ClientLeg implements ServerResponseInterface {
  /** Hears how a request fares. */
  interface Observer {
    /** Takes a response, with our Via removed. */
    void onResponse(SIPResponse response);

    /** Timer B or F has fired. */
    void onTimeout();

    void onTransportFailure();
  }

  private static final Observer IGNORE =
      new Observer() {
        @Override
        public void onResponse(SIPResponse response) {}

        @Override
        public void onTimeout() {}

        @Override
        public void onTransportFailure() {}
      };

  final TransactionStack.Charge charge;

  private final TransactionStack stack;
  private final SIPRequest request;
  private final long requestBytes;
  private final Flow flow;
  private final Observer observer;
  private final SIPClientTransaction transaction;

  ClientLeg(
      TransactionStack stack, Wire wire, ProxiedRequest proxied, Flow flow, Observer observer) {
    this.stack = stack;
    this.request = proxied.message();
    // The observer holds the request as it came, and may outlast the server transaction.
    this.requestBytes = 2 * proxied.heapBytes();
    this.charge = stack.new Charge();
    this.flow = flow;
    this.observer = observer;
    Consumer<SIPMessage> send = message -> wire.send(flow, message, this::transportFailed);
    this.transaction = stack.createClientTransaction(request, new FlowChannel(stack, flow, send));
  }

  void send() {
    charge.set(requestBytes);
    transaction.setResponseInterface(this);
    transaction.addEventListener(error -> observer.onTimeout());
    try {
      transaction.sendMessage(request);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean runs(SIPTransaction other) {
    return other == transaction;
  }

  void receive(ProxiedResponse response) {
    if (response.method().equals(request.getMethod())) {
      charge.set(requestBytes + response.heapBytes());
      transaction.processResponse(response.message(), transaction.getMessageChannel());
    }
  }

  /** Sends a CANCEL for this INVITE, which must have had a provisional response. */
  void cancel() {
    try {
      stack.openClient(
          new ProxiedRequest(request.createCancelRequest(), requestBytes / 2), flow, IGNORE);
    } catch (SipException e) {
      throw new IllegalStateException("Only an INVITE can be cancelled", e);
    }
  }

  /** Ends a transaction that would otherwise wait for ever. */
  void abandon() {
    transaction.setState(TransactionState._TERMINATED);
  }

  private void transportFailed() {
    abandon();
    observer.onTransportFailure();
  }

  @Override
  public void processResponse(SIPResponse response, MessageChannel channel, SIPDialog dialog) {
    processResponse(response, channel);
  }

  @Override
  public void processResponse(SIPResponse response, MessageChannel channel) {
    response.removeFirst("Via");
    observer.onResponse(response);
  }
}
