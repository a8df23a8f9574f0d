package dev.proxychain.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An INVITE as a SIP stack hands it over: split into headers, whose values are still text. */
public final class ParsedRequest implements RequestView {
  public static final String REALM = "atlanta.example.com";
  public static final String CALLER = "+12155551212";

  private static final String CALLEE = "sip:+12155551213@biloxi.example.org;user=phone";
  private static final byte[] SDP =
      """
      v=0
      o=- 2890844526 2890844526 IN IP4 192.0.2.10
      s=-
      c=IN IP4 192.0.2.10
      t=0 0
      m=audio 49172 RTP/AVP 0 8 101
      a=rtpmap:0 PCMU/8000
      a=rtpmap:8 PCMA/8000
      a=rtpmap:101 telephone-event/8000
      a=sendrecv
      """
          .replace("\n", "\r\n")
          .getBytes(UTF_8);

  private final Map<String, List<String>> headers;

  private ParsedRequest(Map<String, List<String>> headers) {
    this.headers = headers;
  }

  /** Returns a call between two telephone numbers; each serial number gives another call. */
  public static ParsedRequest invite(int serial) {
    return invite(CALLER, serial);
  }

  public static ParsedRequest invite(String caller, int serial) {
    return new ParsedRequest(Map.of())
        .with(
            List.of(
                new Header("Via", "SIP/2.0/UDP 192.0.2.10:5060;branch=z9hG4bK776asdh" + serial),
                new Header("Max-Forwards", "70"),
                new Header(
                    "From",
                    "\"Alice\" <sip:" + caller + "@" + REALM + ";user=phone>;tag=19283" + serial),
                new Header("To", "<" + CALLEE + ">"),
                new Header("Call-ID", "a84b4c76e66710-" + serial + "@192.0.2.10"),
                new Header("CSeq", "314159 INVITE"),
                new Header("Contact", "<sip:" + caller + "@192.0.2.10:5060>"),
                new Header("Content-Type", "application/sdp"),
                new Header("Content-Length", Integer.toString(SDP.length))));
  }

  /** Returns this request with these headers, in place of any of their names. */
  public ParsedRequest with(List<Header> more) {
    Map<String, List<String>> all = new LinkedHashMap<>(headers);
    more.forEach(header -> all.put(header.name(), List.of(header.value())));
    return new ParsedRequest(all);
  }

  /** Returns the message as it travels. */
  public byte[] toBytes() {
    var text = new StringBuilder(method() + " " + CALLEE + " SIP/2.0\r\n");
    headers.forEach(
        (name, values) -> text.append(name).append(": ").append(values.get(0)).append("\r\n"));
    return text.append("\r\n").append(new String(SDP, UTF_8)).toString().getBytes(UTF_8);
  }

  @Override
  public String method() {
    return "INVITE";
  }

  @Override
  public String requestUri() {
    return CALLEE;
  }

  @Override
  public List<String> headers(String name) {
    return headers.getOrDefault(name, List.of());
  }

  @Override
  public byte[] body() {
    return SDP;
  }
}
