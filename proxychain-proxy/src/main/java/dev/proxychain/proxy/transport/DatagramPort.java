package dev.proxychain.proxy.transport;

import dev.proxychain.internal.log.Causes;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.unix.UnixChannelOption;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One UDP port. On Linux each event loop has its own socket on it, and the kernel gives all that
 * one sender sends to the same one (SO_REUSEPORT).
 */
final class DatagramPort {
  private static final Logger log = LoggerFactory.getLogger(DatagramPort.class);
  private static final int SOCKET_BUFFER_BYTES = 4 << 20;
  private static final int MAX_DATAGRAM_BYTES = 65_535;
  private static final int MAX_NIO_READS_IN_A_TURN = 256;

  private final List<Channel> sockets = new ArrayList<>();
  private final Workers threads;
  private final int maxMessageBytes;
  private final InetSocketAddress address;

  /** Binds the port, which receives nothing before {@link #start}. */
  DatagramPort(InetSocketAddress wanted, Workers threads, int maxMessageBytes) throws IOException {
    this.threads = threads;
    this.maxMessageBytes = maxMessageBytes;
    List<EventLoop> loops = threads.datagramLoops();
    // Alone at first, or a second proxy on the same port would silently take half of the calls.
    Channel alone = bind(wanted, loops.get(0), false);
    int port = ((InetSocketAddress) alone.localAddress()).getPort();
    this.address = new InetSocketAddress(wanted.getAddress(), port);
    if (loops.size() == 1 || !Sockets.NATIVE) {
      sockets.add(alone);
      return;
    }
    alone.close().syncUninterruptibly();
    for (EventLoop loop : loops) {
      sockets.add(bind(address, loop, true));
    }
  }

  private Channel bind(InetSocketAddress local, EventLoop loop, boolean shared) throws IOException {
    // One byte over the limit is enough to know that a message is too long.
    int slotBytes = Math.min(MAX_DATAGRAM_BYTES, maxMessageBytes + 1);
    Bootstrap socket =
        new Bootstrap()
            .group(loop)
            .channelFactory(() -> Sockets.datagram(local))
            .handler(Sockets.batchingWrites())
            .option(ChannelOption.AUTO_READ, false)
            .option(ChannelOption.SO_RCVBUF, SOCKET_BUFFER_BYTES)
            .option(ChannelOption.SO_SNDBUF, SOCKET_BUFFER_BYTES)
            .option(
                ChannelOption.WRITE_BUFFER_WATER_MARK,
                new WriteBufferWaterMark(SOCKET_BUFFER_BYTES, SOCKET_BUFFER_BYTES));
    if (Sockets.NATIVE) {
      socket
          .option(UnixChannelOption.SO_REUSEPORT, shared)
          .option(EpollChannelOption.MAX_DATAGRAM_PAYLOAD_SIZE, slotBytes)
          .option(ChannelOption.RECVBUF_ALLOCATOR, new DatagramSlots(slotBytes));
    } else {
      socket.option(
          ChannelOption.RECVBUF_ALLOCATOR,
          new FixedRecvByteBufAllocator(slotBytes).maxMessagesPerRead(MAX_NIO_READS_IN_A_TURN));
    }
    ChannelFuture bound = socket.bind(local).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(bound.cause());
    }
    return bound.channel();
  }

  InetSocketAddress address() {
    return address;
  }

  void start(Listener listener) {
    for (Channel socket : sockets) {
      socket.pipeline().addLast(new Receiver(listener, threads.serving(socket.eventLoop())));
      socket.config().setAutoRead(true);
    }
  }

  void send(InetSocketAddress remote, byte[] message, Runnable failed) {
    Channel socket = nearestSocket();
    // With the buffers full the datagram is lost, as it would be further along.
    if (socket.isWritable()) {
      socket
          .writeAndFlush(new DatagramPacket(Unpooled.wrappedBuffer(message), remote))
          .addListener(
              written -> {
                if (!written.isSuccess()) {
                  failed.run();
                }
              });
    }
  }

  /** Prefers the calling thread's own socket, for which no other thread has to be woken. */
  private Channel nearestSocket() {
    for (Channel socket : sockets) {
      if (socket.eventLoop().inEventLoop()) {
        return socket;
      }
    }
    return sockets.get(0);
  }

  private final class Receiver extends SimpleChannelInboundHandler<DatagramPacket> {
    private final Listener listener;
    private final Worker thread;

    Receiver(Listener listener, Worker thread) {
      this.listener = listener;
      this.thread = thread;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, DatagramPacket datagram) {
      var bytes = ByteBuffer.wrap(ByteBufUtil.getBytes(datagram.content()));
      var source = new Flow(listener, datagram.sender());
      boolean oversized = bytes.remaining() > maxMessageBytes;
      thread.offer(new Packet(bytes, source, Set.of(), oversized), () -> {});
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      log.debug("A datagram was lost: {}", Causes.describe(cause));
    }
  }
}
