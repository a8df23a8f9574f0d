package dev.proxychain.proxy.transport;

import dev.proxychain.internal.table.FairShare;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The way between one of our listeners and one remote socket (RFC 5626): a connection, or a pair of
 * UDP addresses. Sending along it reaches a phone behind NAT, whatever its Contact says.
 *
 * @param connection tells a connection that we accepted from the next one from the same address and
 *     port, which a NAT may give to anyone. It is random, and so differs across restarts too. Where
 *     it is given, the port may be the one at which a peer listens, for when the connection has
 *     closed. For UDP on a wildcard it names the address of ours that was asked, which is the one
 *     to send from. That makes it no other flow, so it takes no part in comparisons.
 */
public record Flow(Listener listener, InetSocketAddress remote, int connection) {
  /** The {@code connection} of most UDP, and of a peer that we connect to as often as need be. */
  public static final int NONE = 0;

  /** The most bytes that {@link #writeTo} writes of a flow that names no connection. */
  public static final int MAX_ADDRESS_BYTES = Integer.BYTES + 1 + 16 + Short.BYTES;

  public static final int MAX_BYTES = MAX_ADDRESS_BYTES + Integer.BYTES;

  // In the byte that has the length of the address.
  private static final int HAS_CONNECTION = 0x40;

  public Flow(Listener listener, InetSocketAddress remote) {
    this(listener, remote, NONE);
  }

  public Flow withConnection(int connection) {
    return new Flow(listener, remote, connection);
  }

  /** Returns whether this is a connection that we have opened in place of that UDP flow. */
  public boolean isTcpTo(Flow udp) {
    return transport() == Transport.TCP
        && connection == NONE
        && udp.transport() == Transport.UDP
        && remote.equals(udp.remote);
  }

  /** Returns whether both lead to one socket, perhaps from different listeners of ours. */
  public boolean hasSameEnd(Flow other) {
    return transport() == other.transport()
        && remote.equals(other.remote)
        && hasSameConnection(other);
  }

  private boolean hasSameConnection(Flow other) {
    return connection == other.connection || !transport().isStream();
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof Flow other
        && remote.equals(other.remote)
        && listener.equals(other.listener)
        && hasSameConnection(other);
  }

  @Override
  public int hashCode() {
    // Accepted connections are looked up without their port, and one address may have thousands.
    return 31 * listener.hashCode() + remote.hashCode() + (transport().isStream() ? connection : 0);
  }

  public Transport transport() {
    return listener.transport();
  }

  /** Returns whose {@link FairShare} the traffic from its remote end takes from. */
  public int party() {
    return FairShare.partyOf(remote.getAddress());
  }

  /** Returns whether the remote end is the listener itself. */
  public boolean isLoopback() {
    return remote.equals(listener.bound());
  }

  public void writeTo(ByteBuffer out) {
    writeRemoteTo(out.putInt(listener.id()));
  }

  /** Writes all but the listener. */
  public void writeRemoteTo(ByteBuffer out) {
    byte[] address = remote.getAddress().getAddress();
    int flag = connection == NONE ? 0 : HAS_CONNECTION;
    out.put((byte) (flag | address.length)).put(address);
    out.putChar((char) remote.getPort());
    if (connection != NONE) {
      out.putInt(connection);
    }
  }

  /** Reads what {@link #writeTo} wrote. Returns null if its listener is no longer configured. */
  public static @Nullable Flow readFrom(ByteBuffer in, Listeners listeners) {
    return readRemoteFrom(in, listeners.withId(in.getInt()));
  }

  /** Reads what {@link #writeRemoteTo} wrote. Returns null if there is no listener. */
  public static @Nullable Flow readRemoteFrom(ByteBuffer in, @Nullable Listener listener) {
    int form = in.get();
    int length = form & ~HAS_CONNECTION;
    if (length != 4 && length != 16) {
      throw new IllegalArgumentException("An address has 4 or 16 bytes");
    }
    byte[] address = new byte[length];
    int port = in.get(address).getChar();
    int connection = form == length ? NONE : in.getInt();
    try {
      var remote = new InetSocketAddress(InetAddress.getByAddress(address), port);
      return listener == null ? null : new Flow(listener, remote, connection);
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
