package dev.proxychain.benchmarks.testbed.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import java.util.List;

/**
 * A caller's request.
 *
 * @param route whole Route lines, or nothing
 * @param contact empty unless the request makes an offer or registers
 */
record Request(
    String method,
    String requestUri,
    String route,
    String from,
    String to,
    String callId,
    int sequence,
    String contact)
    implements RequestView {
  private static final byte[] OFFER = Sdp.TEXT.getBytes(ISO_8859_1);
  private static final byte[] NO_BODY = {};

  /** Returns the same request as a new transaction, for after a challenge. */
  Request again() {
    return new Request(method, requestUri, route, from, to, callId, sequence + 1, contact);
  }

  String cseq() {
    return sequence + " " + method;
  }

  String encode(String via, List<Header> credentials) {
    var extra = new StringBuilder();
    for (Header header : credentials) {
      extra.append(header.name()).append(": ").append(header.value()).append("\r\n");
    }
    return (method + " " + requestUri + " SIP/2.0\r\n")
        + ("Via: " + via + "\r\n")
        + route
        + "Max-Forwards: 70\r\n"
        + ("From: " + from + "\r\n")
        + ("To: " + to + "\r\n")
        + ("Call-ID: " + callId + "\r\n")
        + ("CSeq: " + cseq() + "\r\n")
        + extra
        + (contact.isEmpty() ? "" : "Contact: " + contact + "\r\n")
        + (offers() ? Sdp.BODY : Sdp.NO_BODY);
  }

  private boolean offers() {
    return !contact.isEmpty() && !method.equals("REGISTER");
  }

  @Override
  public List<String> headers(String name) {
    return switch (name) {
      case "From" -> List.of(from);
      case "To" -> List.of(to);
      case "Call-ID" -> List.of(callId);
      case "CSeq" -> List.of(cseq());
      case "Contact" -> contact.isEmpty() ? List.of() : List.of(contact);
      default -> List.of();
    };
  }

  @Override
  public byte[] body() {
    return offers() ? OFFER : NO_BODY;
  }
}
