package dev.proxychain.testing.conformance;

import dev.proxychain.Header;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.testing.TextRequest;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A request or response as a {@link UdpPeer} received it. */
public record WireMessage(String text, InetSocketAddress source) {

  /** Returns the status code, or 0 for a request. */
  public int status() {
    return text.startsWith("SIP/2.0 ") ? Integer.parseInt(text.substring(8, 11)) : 0;
  }

  public boolean isRequest(String method) {
    return text.startsWith(method + " ");
  }

  public TextRequest asRequest() {
    return new TextRequest(text);
  }

  public List<String> headers(String name) {
    return asRequest().headers(name);
  }

  /** Returns the first value of a header, or an empty string. */
  public String header(String name) {
    return headers(name).stream().findFirst().orElse("");
  }

  /** Returns the items of a comma-separated header, such as Via or Record-Route. */
  public List<String> items(String name) {
    return headers(name).stream().flatMap(value -> Arrays.stream(value.split(" *, *"))).toList();
  }

  public List<Header> challenges() {
    return Stream.of(AuthHeader.PROXY_AUTHENTICATE, AuthHeader.WWW_AUTHENTICATE)
        .flatMap(name -> headers(name).stream().map(value -> new Header(name, value)))
        .toList();
  }

  /** Returns the values of Proxy-Authorization, then those of Authorization. */
  public List<String> credentials() {
    return Stream.of(AuthHeader.PROXY_AUTHORIZATION, AuthHeader.AUTHORIZATION)
        .flatMap(name -> headers(name).stream())
        .toList();
  }

  /** Returns whether this is a response to the request (RFC 3261 section 17.1.3). */
  public boolean answers(TextRequest request) {
    return status() != 0 && header("CSeq").endsWith(request.method()) && passedThrough(request);
  }

  /** Returns whether this is the request, as sent or as a proxy forwarded it. */
  public boolean isCopyOf(TextRequest request) {
    return isRequest(request.method()) && passedThrough(request);
  }

  private boolean passedThrough(TextRequest request) {
    String branch = UdpPeer.branchOf(request);
    return headers("Via").stream().anyMatch(via -> via.contains(branch));
  }
}
