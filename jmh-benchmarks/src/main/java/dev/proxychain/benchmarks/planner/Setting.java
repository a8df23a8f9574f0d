package dev.proxychain.benchmarks.planner;

import dev.proxychain.proxy.transport.Transport;
import java.util.Locale;

/**
 * A way to run a proxy, in the terms of Shen et al.
 *
 * @param handshake of each TLS connection that is made for one call
 */
public record Setting(Mode mode, Transport transport, Handshake handshake, Auth auth) {
  /** On which sides of the proxy each call has a connection of its own. */
  public enum Mode {
    CHAIN,
    OUTBOUND,
    INBOUND,
    LOCAL;

    public boolean accepts() {
      return this == OUTBOUND || this == LOCAL;
    }

    public boolean connects() {
      return this == INBOUND || this == LOCAL;
    }
  }

  public enum Handshake {
    FULL,
    MUTUAL,
    RESUMED
  }

  public enum Auth {
    NONE,
    /** Asks the server on every call. */
    DIGEST,
    LEASED_DIGEST,
    PROXYCHAIN
  }

  public Setting {
    if (transport.isWebSocket()) {
      throw new IllegalArgumentException("There are costs only for UDP, TCP and TLS");
    }
    if (transport == Transport.UDP && mode != Mode.CHAIN) {
      throw new IllegalArgumentException("UDP has no connections, so its mode is chain");
    }
    if (handshake != Handshake.FULL && (transport != Transport.TLS || mode == Mode.CHAIN)) {
      throw new IllegalArgumentException("Only TLS, in a mode other than chain, has handshakes");
    }
  }

  public Setting(Mode mode, Transport transport, Auth auth) {
    this(mode, transport, Handshake.FULL, auth);
  }

  /** Returns its name among an experiment's contenders. */
  public String label() {
    String kind = handshake == Handshake.FULL ? "" : " " + word(handshake);
    return word(mode) + ", " + transport + kind + ", " + (auth == Auth.NONE ? "open" : word(auth));
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
