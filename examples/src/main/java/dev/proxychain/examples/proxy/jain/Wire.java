package dev.proxychain.examples.proxy.jain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.examples.proxy.transport.Transports;
import dev.proxychain.internal.relay.Admission;
import dev.proxychain.internal.relay.Flow;
import dev.proxychain.internal.relay.Peers;
import dev.proxychain.internal.relay.Ruling;
import dev.proxychain.internal.relay.Standing;
import dev.proxychain.internal.relay.Target;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.jainsip.internal.JainRequest;
import gov.nist.javax.sip.message.SIPMessage;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;

/** Sends JAIN-SIP messages along flows. */
final class Wire {
  private final Transports transports;
  private final ResponseTags tags = new ResponseTags(new SecureRandom());

  Wire(Transports transports) {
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

  void send(Flow flow, SIPMessage message, Runnable failed) {
    transports.send(flow, encode(message), failed);
  }

  void resend(Flow flow, byte[] encoded) {
    transports.send(flow, encoded);
  }

  /** Returns our own response, with a To tag by which {@link #isOwnAck} knows its ACK. */
  SIPResponse response(SIPRequest request, Ruling.Reply reply) {
    SIPResponse response = request.createResponse(reply.status(), reply.reason());
    if (request.getTo() != null && request.getToTag() == null) {
      response.setToTag(tags.tagFor(new JainRequest(request)));
    }
    for (Header header : reply.headers()) {
      MessageReader.attach(response, MessageReader.text(header.name(), header.value()), false);
    }
    return response;
  }

  boolean isOwnAck(RequestView request) {
    return tags.isOwnAck(request);
  }

  /** Returns what stands in for the response of a target that cannot be sent to. */
  static Ruling.Reply unreachable(Admission admission, Target target, Peers peers) {
    if (peers.at(target.flow()) != null) {
      return Ruling.Reply.unavailable(Duration.ofSeconds(5));
    }
    // RFC 5626 section 11.5: 430 lets a proxy try the phone's other flows. It is not for phones.
    return admission.trusted() && admission.standing() != Standing.IN_DIALOG
        ? new Ruling.Reply(430, "Flow Failed")
        : new Ruling.Reply(480, "Temporarily Unavailable");
  }
}
