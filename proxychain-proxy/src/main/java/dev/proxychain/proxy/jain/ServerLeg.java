package dev.proxychain.proxy.jain;

import dev.proxychain.proxy.forward.TransactionKey;
import dev.proxychain.proxy.transport.Flow;
import gov.nist.core.HostPort;
import gov.nist.javax.sip.header.Via;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import gov.nist.javax.sip.stack.SIPServerTransactionImpl;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** JAIN-SIP's server transaction, answering along a flow and not to wherever the Via points. */
// JAIN-SIP's transactions are Serializable in name only, and this one is never serialised.
@SuppressWarnings("serial")
final class ServerLeg extends SIPServerTransactionImpl {
  // JAIN-SIP's own objects, timers and table entries.
  private static final int BYTES_WHEN_ANSWERED = 2048;

  final TransactionStack.Charge charge;

  private final Wire wire;
  private final TransactionKey key;
  private final Flow back;
  private byte[] offered = new byte[0];
  private byte @Nullable [] lastSent;
  private int finalStatus;
  private Runnable onCancel = () -> {};

  ServerLeg(TransactionStack stack, Wire wire, TransactionKey key, Flow back) {
    super(stack, new FlowChannel(stack, back, message -> wire.send(back, message)));
    this.charge = stack.new Charge();
    this.wire = wire;
    this.key = key;
    this.back = back;
  }

  TransactionKey key() {
    return key;
  }

  void begin(ProxiedRequest request) {
    charge.set(request.heapBytes());
    processRequest(request.message(), getMessageChannel());
  }

  boolean isAnswered() {
    return finalStatus != 0;
  }

  /** Takes a retransmission or an ACK. Returns false for the ACK of a 2xx, which is not its own. */
  boolean absorb(SIPRequest request) {
    if (request.getMethod().equals("ACK") && finalStatus < 300) {
      return false;
    }
    processRequest(request, getMessageChannel());
    return true;
  }

  void onCancel(Runnable action) {
    onCancel = action;
  }

  void cancel() {
    onCancel.run();
  }

  void respond(SIPResponse response) {
    offered = Wire.encode(response);
    try {
      sendMessage(outline(response));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (response.isFinalResponse()) {
      finalStatus = response.getStatusCode();
      // It lives on for 32 s, and needs only the bytes of its response for that.
      onCancel = () -> {};
      forgetRequest();
      charge.set(BYTES_WHEN_ANSWERED + 2L * offered.length);
    }
  }

  /** JAIN-SIP keeps the last response whole, but reads only its status, method and a Via. */
  private static SIPResponse outline(SIPResponse response) {
    var outline = new SIPResponse();
    outline.setStatusLine(response.getStatusLine());
    outline.setCSeq(response.getCSeq());
    var via = new Via();
    via.setSentBy(new HostPort());
    MessageReader.attach(outline, via, true);
    return outline;
  }

  @SuppressWarnings("NullAway") // JAIN-SIP does the same when it is told to release references.
  private void forgetRequest() {
    originalRequest = null;
  }

  @Override
  protected void sendResponse(SIPResponse outline) {
    lastSent = offered;
    wire.resend(back, lastSent);
  }

  @Override
  public void resendLastResponseAsBytes() {
    if (lastSent != null) {
      wire.resend(back, lastSent);
    }
  }
}
