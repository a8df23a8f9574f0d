package dev.proxychain;

import dev.proxychain.internal.sip.Realm;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a request reached this server, for a stack with no adapter to pass to {@link
 * Authenticator#authenticate}. Immutable.
 *
 * <pre>{@code
 * Arrival arrival = Arrival.from(packetSource).asDatagram(() -> ByteBuffer.wrap(bytes));
 * }</pre>
 *
 * <p>All of it is believed. A source taken from Via lets a guesser escape the throttle, and a
 * dialog taken from a To tag lets a user show any From.
 */
public final class Arrival {
  final InetSocketAddress source;
  final @Nullable Supplier<ByteBuffer> datagram;
  final boolean inKnownDialog;
  final @Nullable Realm realm;
  final Consumer<Refusal> onRefusal;

  private Arrival(
      InetSocketAddress source,
      @Nullable Supplier<ByteBuffer> datagram,
      boolean inKnownDialog,
      @Nullable Realm realm,
      Consumer<Refusal> onRefusal) {
    this.onRefusal = onRefusal;
    this.realm = realm;
    this.source = source;
    this.datagram = datagram;
    this.inKnownDialog = inKnownDialog;
  }

  /**
   * Describes a request that cannot arrive twice: it came over a connection, or a transaction
   * absorbs its retransmissions.
   *
   * @param source the address that the packets came from, never one read from a header
   */
  public static Arrival from(InetSocketAddress source) {
    if (source.isUnresolved()) {
      throw new IllegalArgumentException("A source is an IP address, not a host name");
    }
    return new Arrival(source, null, false, null, refusal -> {});
  }

  /**
   * Adds that the request came as a datagram, whose exact retransmissions are to be accepted too.
   *
   * @param message gives the whole message, if it is needed
   */
  public Arrival asDatagram(Supplier<ByteBuffer> message) {
    return new Arrival(source, message, inKnownDialog, realm, onRefusal);
  }

  /**
   * Adds that the request belongs to a dialog which this server admitted. From may then be any
   * address, since a callee's From is whatever the caller dialled. A To tag alone proves nothing.
   */
  public Arrival inKnownDialog() {
    return new Arrival(source, datagram, true, realm, onRefusal);
  }

  /**
   * Adds who is told why this one request is refused, before its verdict is complete. It is told
   * when {@link AuthenticationListener#onRefusal} is, and must not block either.
   */
  public Arrival onRefusal(Consumer<Refusal> listener) {
    return new Arrival(source, datagram, inKnownDialog, realm, listener);
  }

  Arrival in(Realm known) {
    return new Arrival(source, datagram, inKnownDialog, known, onRefusal);
  }
}
