package dev.proxychain.benchmarks.testbed.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.transport.Transport;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The generator's one thread, its sockets on loopback, and the tally that this thread keeps. */
final class Sockets implements AutoCloseable {
  static final String LOOPBACK = "127.0.0.1";

  private static final Logger log = LoggerFactory.getLogger(Sockets.class);
  private static final int UDP_BUFFER_BYTES = 4 << 20;
  private static final int MAX_DATAGRAM_BYTES = 8192;
  private static final int READS_PER_TURN = 256;

  private final EventLoopGroup group =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("generator", true), NioIoHandler.newFactory());
  private final EventLoop loop = group.next();
  private final Handshakes handshakes;
  private final Loss loss = new Loss();
  private Tally tally = new Tally();

  Sockets(Certificates certificates) {
    handshakes = new Handshakes(certificates, this::tally);
  }

  static String localAddress(Channel channel) {
    return LOOPBACK + ":" + ((InetSocketAddress) channel.localAddress()).getPort();
  }

  static String uriParameter(Transport transport) {
    return transport.isStream() ? ";transport=" + transport.token() : "";
  }

  Loss loss() {
    return loss;
  }

  Tally tally() {
    return tally;
  }

  Tally replaceTally() {
    Tally old = tally;
    tally = new Tally();
    return old;
  }

  /** Runs this on the thread, and waits for it. */
  void run(Runnable task) {
    loop.submit(task).syncUninterruptibly();
  }

  <T> T get(Callable<T> question) {
    return loop.submit(question).syncUninterruptibly().getNow();
  }

  void schedule(Runnable task, long nanos) {
    var unused = loop.schedule(task, Math.max(1, nanos), TimeUnit.NANOSECONDS);
  }

  ChannelFuture connect(Link link, int port, BiConsumer<Peer, Message> receiver) {
    Bootstrap bootstrap =
        link.transport().isStream()
            ? new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .handler(stream(link, handshakes::connecting, receiver))
            : datagrams(receiver);
    return bootstrap.connect(LOOPBACK, port);
  }

  Channel listen(Link link, BiConsumer<Peer, Message> receiver) {
    ChannelFuture bound =
        link.transport().isStream()
            ? new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childHandler(stream(link, handshakes::accepting, receiver))
                .bind(LOOPBACK, 0)
            : datagrams(receiver).bind(LOOPBACK, 0);
    return bound.syncUninterruptibly().channel();
  }

  private Bootstrap datagrams(BiConsumer<Peer, Message> receiver) {
    return new Bootstrap()
        .group(loop)
        .channelFactory(() -> new NioDatagramChannel(SocketProtocolFamily.INET))
        .option(ChannelOption.SO_RCVBUF, UDP_BUFFER_BYTES)
        .option(ChannelOption.SO_SNDBUF, UDP_BUFFER_BYTES)
        .option(
            ChannelOption.RECVBUF_ALLOCATOR,
            new FixedRecvByteBufAllocator(MAX_DATAGRAM_BYTES).maxMessagesPerRead(READS_PER_TURN))
        .handler(
            new ChannelInitializer<Channel>() {
              @Override
              protected void initChannel(Channel channel) {
                channel.pipeline().addLast(loss, new Delivery(receiver));
              }
            });
  }

  private static ChannelHandler stream(
      Link link, Function<Link, SslHandler> tls, BiConsumer<Peer, Message> receiver) {
    return new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        if (link.transport() == Transport.TLS) {
          channel.pipeline().addLast(tls.apply(link));
        }
        channel.pipeline().addLast(new Framer(), new Delivery(receiver));
      }
    };
  }

  @Override
  public void close() {
    group.shutdownGracefully(0, 0, TimeUnit.SECONDS).syncUninterruptibly();
  }

  private static final class Delivery extends SimpleChannelInboundHandler<Object> {
    private final BiConsumer<Peer, Message> receiver;

    Delivery(BiConsumer<Peer, Message> receiver) {
      this.receiver = receiver;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object received) {
      Channel channel = context.channel();
      if (received instanceof DatagramPacket packet) {
        String text = packet.content().toString(ISO_8859_1);
        // Anything else is a keep-alive.
        if (!text.isBlank() && text.contains("\r\n\r\n")) {
          receiver.accept(new Peer(channel, packet.sender()), new Message(text));
        }
      } else {
        receiver.accept(new Peer(channel, null), (Message) received);
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      // A lost connection shows as failed calls.
      if (!(cause instanceof IOException)) {
        log.warn("The generator could not handle a message: {}", Causes.describe(cause));
      }
      if (!(context.channel() instanceof DatagramChannel)) {
        var unused = context.close();
      }
    }
  }
}
