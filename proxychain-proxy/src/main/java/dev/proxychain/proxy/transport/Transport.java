package dev.proxychain.proxy.transport;

import dev.proxychain.internal.sip.Syntax;

/** What carries SIP messages. */
public enum Transport {
  UDP,
  TCP,
  TLS;

  public boolean isStream() {
    return this != UDP;
  }

  public int defaultPort() {
    return this == TLS ? 5061 : 5060;
  }

  /** Returns the name as it stands in URIs. */
  public String token() {
    return Syntax.lowerCase(name());
  }
}
