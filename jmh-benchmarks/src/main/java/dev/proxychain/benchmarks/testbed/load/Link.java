package dev.proxychain.benchmarks.testbed.load;

import dev.proxychain.proxy.transport.Transport;

/**
 * How calls travel between a phone and the nearest proxy.
 *
 * @param isMutual whether the side that connects shows a certificate too
 * @param suite a TLS cipher suite of {@code protocol}
 */
public record Link(
    Transport transport, Connecting connecting, boolean isMutual, String protocol, String suite) {
  public static final Link UDP = over(Transport.UDP);
  public static final Link TCP = over(Transport.TCP);
  public static final Link TLS = over(Transport.TLS);

  /** When a connection is made. */
  public enum Connecting {
    ONCE,
    PER_CALL,
    PER_CALL_RESUMED
  }

  public Link {
    if (!transport.isStream() && connecting != Connecting.ONCE) {
      throw new IllegalArgumentException("UDP has no connections");
    }
    if (transport != Transport.TLS && (isMutual || connecting == Connecting.PER_CALL_RESUMED)) {
      throw new IllegalArgumentException("Only TLS has certificates and sessions");
    }
  }

  /** Returns a link with one connection for all calls. */
  public static Link over(Transport transport) {
    return new Link(transport, Connecting.ONCE, false, "TLSv1.3", "TLS_AES_128_GCM_SHA256");
  }

  /** Returns this link with a connection, and any full handshake, for each call. */
  public Link perCall() {
    return new Link(transport, Connecting.PER_CALL, isMutual, protocol, suite);
  }

  /** Returns this link with a connection for each call, which resumes an earlier session. */
  public Link resumed() {
    return new Link(transport, Connecting.PER_CALL_RESUMED, isMutual, protocol, suite);
  }

  public Link mutual() {
    return new Link(transport, connecting, true, protocol, suite);
  }

  public Link using(String protocol, String suite) {
    return new Link(transport, connecting, isMutual, protocol, suite);
  }

  public boolean isPerCall() {
    return connecting != Connecting.ONCE;
  }
}
