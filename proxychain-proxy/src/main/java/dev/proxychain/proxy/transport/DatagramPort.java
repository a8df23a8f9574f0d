package dev.proxychain.proxy.transport;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.message.SipMessage;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoOps;
import io.netty.channel.nio.NioSelectableChannelIoHandle;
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
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One UDP port. It has a socket for every few workers where the system allows that (SO_REUSEPORT).
 * The sockets are used directly: a Netty pipeline would add a buffer, an envelope and a promise to
 * every datagram.
 */
final class DatagramPort implements MessageSender {
  private static final Logger log = LoggerFactory.getLogger(DatagramPort.class);

  private static final int SOCKET_BUFFER_BYTES = 4 << 20;
  private static final int MAX_DATAGRAM_BYTES = 65_535;
  // More than a worker handles in a turn, so that an overload shows in its backlog.
  private static final int MAX_READS_IN_A_TURN = 256;

  // Reading is a small part of the work, and fewer readers wake up less often.
  private static final int WORKERS_FOR_A_READER = 4;

  private final List<Reader> readers = new ArrayList<>();
  private final Workers workers;
  private final int maxMessageBytes;
  private final Listener listener;

  /** Binds the port, which receives nothing before {@link #start}. */
  DatagramPort(
      InetSocketAddress wanted,
      Function<InetSocketAddress, Listener> describe,
      Workers workers,
      int maxMessageBytes)
      throws IOException {
    this.workers = workers;
    this.maxMessageBytes = maxMessageBytes;
    InetSocketAddress address;
    boolean shared;
    // Alone at first, or a second proxy on the same port would silently take half of the calls.
    try (DatagramChannel alone = bind(wanted, false)) {
      address = new InetSocketAddress(wanted.getAddress(), alone.socket().getLocalPort());
      shared =
          workers.all().size() > WORKERS_FOR_A_READER
              && alone.supportedOptions().contains(StandardSocketOptions.SO_REUSEPORT);
    }
    this.listener = describe.apply(address);
    List<IoEventLoop> loops = workers.datagramLoops();
    for (int n = 0; n < (shared ? loops.size() : 1); n += WORKERS_FOR_A_READER) {
      readers.add(new Reader(bind(address, shared), loops.get(n)));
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

  Listener listener() {
    return listener;
  }

  void start() {
    for (Reader reader : readers) {
      IoRegistration registration = reader.loop.register(reader).syncUninterruptibly().getNow();
      reader.loop.execute(() -> registration.submit(NioIoOps.READ));
    }
  }

  /** Closes the sockets, also if the port was never started. */
  void close() throws IOException {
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
    // One byte over the limit is enough to know that a message is too long.
    private final ByteBuffer buffer =
        ByteBuffer.allocateDirect(Math.min(MAX_DATAGRAM_BYTES, maxMessageBytes + 1));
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
          deliver(source);
        }
      } catch (IOException e) {
        log.debug("A datagram was lost: {}", Causes.describe(e));
      } catch (RuntimeException e) {
        Worker.report(e);
      }
      keepsUp = reads < Workers.MESSAGES_TO_KEEP_UP;
    }

    private void deliver(InetSocketAddress source) {
      int length = buffer.position();
      byte[] bytes = new byte[length + SipMessage.ROOM_FOR_EDITS];
      buffer.get(0, bytes, 0, length);
      Packet packet =
          workers.parse(
              bytes, length, new Flow(listener, source), Set.of(), length > maxMessageBytes);
      if (packet != null) {
        workers.dispatch(packet, keepsUp, () -> {});
      }
    }
  }
}
