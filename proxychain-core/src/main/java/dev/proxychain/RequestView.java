package dev.proxychain;

import java.util.List;

/**
 * A read-only view of a SIP request: all that this library needs from a SIP stack.
 *
 * <p>The view must show the request as the application or the next hop will read it.
 */
public interface RequestView {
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
