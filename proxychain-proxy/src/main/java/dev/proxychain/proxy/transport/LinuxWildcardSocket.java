package dev.proxychain.proxy.transport;

import dev.proxychain.internal.log.Causes;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A UDP socket on 0.0.0.0 that learns to which address each datagram was sent, as the JDK's cannot.
 * So it also finds an address that is new, or that no interface lists.
 */
final class LinuxWildcardSocket extends SimpleChannelInboundHandler<DatagramPacket>
    implements UdpPort {
  private static final Logger log = LoggerFactory.getLogger(LinuxWildcardSocket.class);

  private static final int MAX_DATAGRAM_BYTES = 65_507;

  private final EpollDatagramChannel channel = new EpollDatagramChannel(SocketProtocolFamily.INET);
  private final ByteBuffer outgoing = ByteBuffer.allocateDirect(MAX_DATAGRAM_BYTES);
  private final ToIntFunction<InetAddress> addressIds;
  private final DatagramReceiver receiver;

  /** {@code addressIds} is told each address that was asked, and names it for the flow. */
  LinuxWildcardSocket(
      InetSocketAddress wildcard,
      ToIntFunction<InetAddress> addressIds,
      DatagramReceiver receiver,
      Workers workers)
      throws IOException {
    this.addressIds = addressIds;
    this.receiver = receiver;
    channel
        .config()
        .setReusePort(true)
        .setIpRecvOrigDestAddr(true)
        .setReceiveBufferSize(DatagramPort.SOCKET_BUFFER_BYTES)
        .setSendBufferSize(DatagramPort.SOCKET_BUFFER_BYTES)
        .setRecvByteBufAllocator(new FixedRecvByteBufAllocator(MAX_DATAGRAM_BYTES))
        .setAutoRead(false);
    workers.streamLoops().register(channel).syncUninterruptibly();
    ChannelFuture bound = channel.bind(wildcard).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(bound.cause());
    }
  }

  @Override
  public void start() {
    channel.pipeline().addLast(this);
    channel.config().setAutoRead(true);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, DatagramPacket datagram) {
    int addressId = addressIds.applyAsInt(datagram.recipient().getAddress());
    receiver.receive(datagram.content().nioBuffer().slice(), datagram.sender(), addressId, false);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof RuntimeException fault) {
      Worker.report(fault);
    } else {
      log.debug("A datagram was lost: {}", Causes.describe(cause));
    }
  }

  @Override
  public void send(Flow flow, byte[] message, Runnable failed) {
    if (!trySend(flow.remote(), message)) {
      failed.run();
    }
  }

  // Past the channel, which would queue each datagram and wake its event loop.
  private synchronized boolean trySend(InetSocketAddress remote, byte[] message) {
    if (!channel.isOpen()
        || message.length > MAX_DATAGRAM_BYTES
        || !(remote.getAddress() instanceof Inet4Address address)) {
      return false;
    }
    try {
      var socket = (Socket) channel.fd();
      socket.sendTo(outgoing.put(0, message), 0, message.length, address, remote.getPort());
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** The channel ends with its event loop. */
  @Override
  public void close() {}
}
