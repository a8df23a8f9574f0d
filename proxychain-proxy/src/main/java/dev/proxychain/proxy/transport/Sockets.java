package dev.proxychain.proxy.transport;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.time.Duration;
import java.util.concurrent.Executor;

/**
 * Makes event loops and TCP sockets: Linux's own where Netty's library loads, and NIO elsewhere.
 */
final class Sockets {
  static final boolean NATIVE = Epoll.isAvailable();
  private static final int MAX_WRITES_IN_A_BATCH = 64;

  private Sockets() {}

  /** Returns event loops for the JDK's own channels, as {@link DatagramPort} has. */
  static EventLoopGroup datagramLoops(String name, int threads, Duration interval) {
    return loops(name, threads, interval, NioIoHandler.newFactory());
  }

  static EventLoopGroup streamLoops(String name, int threads, Duration interval) {
    return loops(
        name, threads, interval, NATIVE ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
  }

  /** Returns event loops that batch steady traffic at this interval, if it is not zero. */
  private static EventLoopGroup loops(
      String name, int threads, Duration interval, IoHandlerFactory sockets) {
    return new MultiThreadIoEventLoopGroup(threads, new DefaultThreadFactory(name, true), sockets) {
      @Override
      protected IoEventLoop newChild(Executor executor, IoHandlerFactory io, Object... unused) {
        return interval.isZero()
            ? new SingleThreadIoEventLoop(this, executor, io)
            : new PacedLoop(this, executor, io, interval);
      }
    };
  }

  static ServerSocketChannel server(InetSocketAddress local) {
    return NATIVE
        ? new EpollServerSocketChannel(familyOf(local))
        : new NioServerSocketChannel(SelectorProvider.provider(), familyOf(local));
  }

  static SocketChannel client(InetSocketAddress local) {
    return NATIVE
        ? new EpollSocketChannel(familyOf(local))
        : new NioSocketChannel(SelectorProvider.provider(), familyOf(local));
  }

  /** Returns a handler that sends what one turn of the event loop wrote in one system call. */
  static FlushConsolidationHandler batchingWrites() {
    return new FlushConsolidationHandler(MAX_WRITES_IN_A_BATCH, true);
  }

  private static SocketProtocolFamily familyOf(InetSocketAddress address) {
    return address.getAddress() instanceof Inet4Address
        ? SocketProtocolFamily.INET
        : SocketProtocolFamily.INET6;
  }
}
