package dev.proxychain.proxy.jain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Transports;
import dev.proxychain.proxy.transport.Worker;
import gov.nist.javax.sip.message.SIPMessage;
import gov.nist.javax.sip.message.SIPResponse;
import java.util.Arrays;

/** Sends JAIN-SIP messages along flows. */
final class Wire {
  private final Transports transports;
  private final Worker thread;
  private final ResponseTags tags;

  Wire(Transports transports, Worker thread, ResponseTags tags) {
    this.thread = thread;
    this.tags = tags;
    this.transports = transports;
  }

  // Not encodeAsBytes, which overwrites the top Via's transport and re-encodes the headers.
  static byte[] encode(SIPMessage message) {
    byte[] head = message.encodeMessage(new StringBuilder(1024)).toString().getBytes(UTF_8);
    byte[] body = message.getRawContent();
    if (body == null || body.length == 0) {
      return head;
    }
    byte[] whole = Arrays.copyOf(head, head.length + body.length);
    System.arraycopy(body, 0, whole, head.length, body.length);
    return whole;
  }

  void send(Flow flow, SIPMessage message) {
    transports.send(flow, encode(message));
  }

  /** Sends a message, and runs {@code failed} later on the SIP thread if it does not leave. */
  void send(Flow flow, SIPMessage message, Runnable failed) {
    transports.send(flow, encode(message), () -> thread.execute(failed));
  }

  void resend(Flow flow, byte[] encoded) {
    transports.send(flow, encoded);
  }

  SIPResponse response(ProxiedRequest request, RoutingDecision.Reply reply) {
    return request.responseMessage(reply, tags);
  }
}
