package dev.proxychain.internal.table;

import java.net.InetAddress;
import java.nio.ByteBuffer;

/** What counts as one source of traffic. */
public final class Networks {
  private Networks() {}

  /** Returns an IPv4 address, or the /64 of an IPv6 host, which can send from any address in it. */
  public static long of(InetAddress source) {
    ByteBuffer address = ByteBuffer.wrap(source.getAddress());
    // IPv4 maps into ff00::/8, which is never a source.
    return address.remaining() == Integer.BYTES ? -1L << 32 | address.getInt() : address.getLong();
  }
}
