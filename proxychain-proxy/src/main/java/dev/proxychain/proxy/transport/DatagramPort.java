package dev.proxychain.proxy.transport;

import dev.proxychain.internal.log.Causes;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoOps;
import io.netty.channel.nio.NioSelectableChannelIoHandle;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A UDP port of one address. It has a socket for every few workers where the system allows that
 * (SO_REUSEPORT). The sockets are used directly: a Netty pipeline would add a buffer, an envelope
 * and a promise to every datagram.
 */
final class DatagramPort implements UdpPort {
  private static final Logger log = LoggerFactory.getLogger(DatagramPort.class);

  static final int SOCKET_BUFFER_BYTES = 4 << 20;
  // More than a worker handles in a turn, so that an overload shows in its backlog.
  private static final int MAX_READS_IN_A_TURN = 256;

  // Reading is a small part of the work, and fewer readers wake up less often.
  private static final int WORKERS_FOR_A_READER = 4;

  private final List<Reader> readers = new ArrayList<>();
  private final DatagramReceiver receiver;
  private final int addressId;

  /**
   * Binds the port.
   *
   * @param addressId the {@link Flow#connection} of what arrives here
   * @param partOfWildcard whether other sockets of ours have the same port
   */
  DatagramPort(
      InetSocketAddress address,
      int addressId,
      boolean partOfWildcard,
      DatagramReceiver receiver,
      Workers workers)
      throws IOException {
    this.receiver = receiver;
    this.addressId = addressId;
    List<IoEventLoop> loops = workers.datagramLoops();
    boolean shared = partOfWildcard || (loops.size() > WORKERS_FOR_A_READER && canShare());
    try {
      for (int n = 0; n < (shared ? loops.size() : 1); n += WORKERS_FOR_A_READER) {
        readers.add(new Reader(bind(address, shared), loops.get(n)));
      }
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /**
   * Binds it alone for a moment, or a second proxy on the same port would silently take half of the
   * calls. Returns it with the port that was chosen, if it had none.
   */
  static InetSocketAddress requireFree(InetSocketAddress wanted) throws IOException {
    try (DatagramChannel alone = bind(wanted, false)) {
      return new InetSocketAddress(wanted.getAddress(), alone.socket().getLocalPort());
    }
  }

  static boolean canShare() throws IOException {
    try (DatagramChannel any = DatagramChannel.open()) {
      return any.supportedOptions().contains(StandardSocketOptions.SO_REUSEPORT);
    }
  }

  private static DatagramChannel bind(InetSocketAddress local, boolean shared) throws IOException {
    boolean ipv4 = local.getAddress() instanceof Inet4Address;
    DatagramChannel socket;
    try {
      socket =
          DatagramChannel.open(ipv4 ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6);
    } catch (UnsupportedOperationException noIpv6) {
      throw new IOException(noIpv6);
    }
    try {
      if (shared) {
        socket.setOption(StandardSocketOptions.SO_REUSEPORT, true);
      }
      socket.setOption(StandardSocketOptions.SO_RCVBUF, SOCKET_BUFFER_BYTES);
      socket.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_BYTES);
      socket.bind(local).configureBlocking(false);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  @Override
  public void start() {
    for (Reader reader : readers) {
      Future<IoRegistration> registration = reader.loop.register(reader);
      registration.addListener(
          done -> {
            if (done.isSuccess()) {
              registration.getNow().submit(NioIoOps.READ);
            } else {
              log.warn("A UDP socket cannot be read: {}", Causes.describe(done.cause()));
            }
          });
    }
  }

  @Override
  public void close() throws IOException {
    for (Reader reader : readers) {
      reader.socket.close();
    }
  }

  /** With the socket's buffer full the datagram is lost, as it would be further along. */
  @Override
  public void send(Flow flow, byte[] message, Runnable failed) {
    try {
      readers
          .get(Math.floorMod(Thread.currentThread().getId(), readers.size()))
          .socket
          .send(ByteBuffer.wrap(message), flow.remote());
    } catch (IOException | UnsupportedAddressTypeException e) {
      failed.run();
    }
  }

  private final class Reader extends NioSelectableChannelIoHandle<DatagramChannel> {
    final DatagramChannel socket;
    final IoEventLoop loop;
    private final ByteBuffer buffer = receiver.newBuffer();
    private boolean keepsUp = true;

    Reader(DatagramChannel socket, IoEventLoop loop) {
      super(socket);
      this.socket = socket;
      this.loop = loop;
    }

    @Override
    protected void handle(DatagramChannel ready, SelectionKey key) {
      int reads = 0;
      try {
        while (reads < MAX_READS_IN_A_TURN
            && socket.receive(buffer.clear()) instanceof InetSocketAddress source) {
          keepsUp &= reads++ < Workers.MESSAGES_TO_KEEP_UP;
          receiver.receive(buffer.flip(), source, addressId, keepsUp);
        }
      } catch (IOException e) {
        log.debug("A datagram was lost: {}", Causes.describe(e));
      } catch (RuntimeException e) {
        Worker.report(e);
      }
      keepsUp = reads < Workers.MESSAGES_TO_KEEP_UP;
    }
  }
}
