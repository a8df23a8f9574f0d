package dev.proxychain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.ParsedRequest;
import java.util.List;

/**
 * A read-only view of a SIP request: all that this library needs from a SIP stack. Get one from an
 * adapter or from {@link #parse(byte[])}, or implement it over your own stack.
 *
 * <pre>{@code
 * var verdict = authenticator.authenticate(RequestView.parse(bytes), Arrival.from(source), executor);
 * }</pre>
 *
 * <p>The view must show the request as the application or the next hop will read it. If another
 * parser finds another From in the same bytes, the one that was checked is not the one acted on.
 */
public interface RequestView {
  /**
   * Reads one whole request, whose lines end in CRLF. Only its framing is checked; the headers'
   * values are checked when they are used.
   *
   * @throws IllegalArgumentException if it is malformed or a response, or has over 256 header lines
   *     or 65,535 bytes of them. The message quotes none of it.
   */
  static RequestView parse(byte[] message) {
    try {
      return new ParsedRequest(message);
    } catch (MalformedException e) {
      throw new IllegalArgumentException(e.problem(), e);
    }
  }

  /**
   * Reads a request as {@link #parse(byte[])} reads its UTF-8. Any other body needs that method.
   */
  static RequestView parse(String message) {
    return parse(message.getBytes(UTF_8));
  }

  /** Returns the method, as in the request line. */
  String method();

  /** Returns the Request-URI, as in the request line. */
  String requestUri();

  /**
   * Returns the values of every header with this name, in order, unfolded and trimmed. A
   * comma-separated list may come as one value or as several.
   *
   * @param name the long form, such as {@code Call-ID}; it matches any case and the compact form
   */
  List<String> headers(String name);

  /** Returns the body, which is empty if there is none. Callers do not modify it. */
  byte[] body();
}
