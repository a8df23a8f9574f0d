package dev.proxychain.examples.phone;

import static java.nio.charset.StandardCharsets.UTF_8;

import gov.nist.javax.sip.message.SIPMessage;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.List;
import java.util.regex.Pattern;

/** Session descriptions (RFC 3264) in which every stream is inactive. */
final class Sdp {
  private static final List<String> OFFER = List.of("m=audio 9 RTP/AVP 0");
  private static final Pattern STREAM = Pattern.compile("(?m)^m=(\\w+) \\S+ ([\\w/]+) ([\\w*-]+)");

  private Sdp() {}

  static void addOffer(SIPMessage message, InetAddress local) {
    add(message, local, OFFER);
  }

  /** Accepts the first format of each stream, or makes the offer if the INVITE had none. */
  static void addAnswer(SIPMessage response, SIPMessage invite, InetAddress local) {
    byte[] offer = invite.getRawContent();
    List<String> streams =
        STREAM
            .matcher(offer == null ? "" : new String(offer, UTF_8))
            .results()
            .map(stream -> "m=" + stream.group(1) + " 9 " + stream.group(2) + " " + stream.group(3))
            .toList();
    add(response, local, streams.isEmpty() ? OFFER : streams);
  }

  private static void add(SIPMessage message, InetAddress local, List<String> streams) {
    String host = (local instanceof Inet6Address ? "IN IP6 " : "IN IP4 ") + local.getHostAddress();
    var text =
        new StringBuilder("v=0\r\no=- 1 1 " + host + "\r\ns=-\r\nc=" + host + "\r\nt=0 0\r\n");
    streams.forEach(stream -> text.append(stream).append("\r\na=inactive\r\n"));
    message.setMessageContent("application", "sdp", text.toString().getBytes(UTF_8));
  }
}
