package dev.proxychain.proxy.transport;

import dev.proxychain.internal.sip.Syntax;

/** What carries SIP messages. The names are those of Via. */
public enum Transport {
  UDP,
  TCP,
  TLS,
  WS,
  WSS;

  public boolean isStream() {
    return this != UDP;
  }

  /** Returns whether it runs over TLS, and so may carry a {@code sips:} request. */
  public boolean isSecure() {
    return this == TLS || this == WSS;
  }

  public boolean isWebSocket() {
    return this == WS || this == WSS;
  }

  public int defaultPort() {
    return switch (this) {
      case UDP, TCP -> 5060;
      case TLS -> 5061;
      case WS -> 80;
      case WSS -> 443;
    };
  }

  /** Returns the name as it stands in an {@link Endpoint}. */
  public String token() {
    return Syntax.lowerCase(name());
  }
}
