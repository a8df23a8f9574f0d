package dev.proxychain.benchmarks.auth;

import dev.proxychain.Arrival;
import dev.proxychain.benchmarks.ParsedRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** How requests reach the proxy. */
public enum Carrier {
  /** Over a connection, or into a transaction that absorbs retransmissions. */
  STREAM,
  /** To a stateless proxy, which also hashes the whole message to know a retransmission. */
  DATAGRAM;

  private static final Arrival SOURCE =
      Arrival.from(new InetSocketAddress(InetAddress.getLoopbackAddress(), 5060));

  Delivery deliver(ParsedRequest request) {
    if (this == STREAM) {
      return new Delivery(request, SOURCE);
    }
    ByteBuffer datagram = ByteBuffer.wrap(request.toBytes());
    return new Delivery(request, SOURCE.asDatagram(() -> datagram));
  }
}
