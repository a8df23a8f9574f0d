package dev.proxychain.proxy.transport;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The way between one of our listeners and one remote socket (RFC 5626): a connection, or a pair of
 * UDP addresses. Sending along it reaches a phone behind NAT, whatever its Contact says.
 */
public record Flow(Listener listener, InetSocketAddress remote) {
  /** The most bytes that {@link #writeTo} writes. */
  public static final int MAX_BYTES = Integer.BYTES + 1 + 16 + Short.BYTES;

  public Transport transport() {
    return listener.transport();
  }

  /** Returns whether the remote end is the listener itself. */
  public boolean isLoopback() {
    return remote.equals(listener.bound());
  }

  public void writeTo(ByteBuffer out) {
    byte[] address = remote.getAddress().getAddress();
    out.putInt(listener.id()).put((byte) address.length).put(address);
    out.putChar((char) remote.getPort());
  }

  /** Reads what {@link #writeTo} wrote. Returns null if its listener is no longer configured. */
  public static @Nullable Flow readFrom(ByteBuffer in, Listeners listeners) {
    Listener listener = listeners.withId(in.getInt());
    int length = in.get();
    if (length != 4 && length != 16) {
      throw new IllegalArgumentException("An address has 4 or 16 bytes");
    }
    byte[] address = new byte[length];
    int port = in.get(address).getChar();
    try {
      var remote = new InetSocketAddress(InetAddress.getByAddress(address), port);
      return listener == null ? null : new Flow(listener, remote);
    } catch (UnknownHostException e) {
      throw new AssertionError("Only another length is unknown", e);
    }
  }

  @Override
  public String toString() {
    return new Endpoint(transport(), IpAddresses.asHost(remote.getAddress()), remote.getPort())
        .toString();
  }
}
