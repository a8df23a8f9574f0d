package dev.proxychain.examples.proxy.transport;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.internal.relay.Flow;
import dev.proxychain.internal.relay.Listener;
import dev.proxychain.internal.relay.Peer;
import dev.proxychain.internal.relay.Peers;
import dev.proxychain.internal.relay.Sender;
import dev.proxychain.internal.relay.Transport;
import dev.proxychain.server.internal.cli.Failure;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.spi.SelectorProvider;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A proxy's sockets. What arrives goes to the {@link SipThread}, and sending never blocks. */
public final class Transports implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Transports.class);
  private static final int SOCKET_BUFFER_BYTES = 4 << 20;
  private static final int MAX_DATAGRAM_BYTES = 65_535;

  // UDP has a thread to itself, so that a burst of TLS handshakes loses no datagrams.
  private final EventLoopGroup datagramLoop = loops("sip-udp", 1);
  private final EventLoopGroup streamLoops =
      loops("sip-stream", Runtime.getRuntime().availableProcessors());
  private final Map<Listener, Channel> sockets = new ConcurrentHashMap<>();
  private final SipThread sipThread;
  private final Peers peers;
  private final Limits limits;
  private final @Nullable TlsContexts tls;
  private final Connections connections;

  public Transports(
      SipThread sipThread,
      Peers peers,
      @Nullable TlsFiles tlsFiles,
      Limits limits,
      MeterRegistry metrics)
      throws IOException {
    this.sipThread = sipThread;
    this.peers = peers;
    this.limits = limits;
    this.tls = tlsFiles == null ? null : new TlsContexts(tlsFiles);
    this.connections = new Connections(streamLoops, sipThread, tls, limits, metrics);
  }

  private static EventLoopGroup loops(String name, int threads) {
    return new MultiThreadIoEventLoopGroup(
        threads, new DefaultThreadFactory(name, true), NioIoHandler.newFactory());
  }

  /**
   * Opens a socket, which receives nothing before {@link #start}.
   *
   * @param describe is given the address that was bound, whose port may have been chosen just now
   */
  public Listener bind(
      Transport transport,
      InetSocketAddress address,
      Function<InetSocketAddress, Listener> describe)
      throws IOException {
    var listener = new CompletableFuture<Listener>();
    ChannelFuture bound =
        transport.isStream() ? bindStream(address, listener) : bindDatagram(address, listener);
    if (!bound.awaitUninterruptibly().isSuccess()) {
      throw new IOException(
          "Cannot listen on %s: %s. Choose a free port on one of this machine's addresses."
              .formatted(
                  Listener.at(transport, address).endpoint(), Failure.describe(bound.cause())),
          bound.cause());
    }
    int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
    listener.complete(describe.apply(new InetSocketAddress(address.getAddress(), port)));
    sockets.put(listener.join(), bound.channel());
    return listener.join();
  }

  private ChannelFuture bindDatagram(
      InetSocketAddress address, CompletableFuture<Listener> listener) {
    return new Bootstrap()
        .group(datagramLoop)
        .channelFactory(() -> new NioDatagramChannel(familyOf(address)))
        .option(ChannelOption.AUTO_READ, false)
        .option(ChannelOption.SO_RCVBUF, SOCKET_BUFFER_BYTES)
        .option(ChannelOption.SO_SNDBUF, SOCKET_BUFFER_BYTES)
        .option(ChannelOption.RECVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(MAX_DATAGRAM_BYTES))
        .option(
            ChannelOption.WRITE_BUFFER_WATER_MARK,
            new WriteBufferWaterMark(SOCKET_BUFFER_BYTES, SOCKET_BUFFER_BYTES))
        .handler(
            new SimpleChannelInboundHandler<DatagramPacket>() {
              @Override
              protected void channelRead0(ChannelHandlerContext context, DatagramPacket datagram) {
                var bytes = ByteBuffer.wrap(ByteBufUtil.getBytes(datagram.content()));
                var source = new Flow(listener.join(), datagram.sender());
                boolean oversized = bytes.remaining() > limits.maxMessageBytes();
                sipThread.offer(new Packet(bytes, source, Set.of(), oversized), () -> {});
              }

              @Override
              public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                log.debug("A datagram was lost: {}", Failure.describe(cause));
              }
            })
        .bind(address);
  }

  private ChannelFuture bindStream(
      InetSocketAddress address, CompletableFuture<Listener> listener) {
    return new ServerBootstrap()
        .group(streamLoops)
        .channelFactory(
            () -> new NioServerSocketChannel(SelectorProvider.provider(), familyOf(address)))
        .option(ChannelOption.AUTO_READ, false)
        .childOption(ChannelOption.SO_KEEPALIVE, true)
        .childHandler(
            new ChannelInitializer<SocketChannel>() {
              @Override
              protected void initChannel(SocketChannel channel) {
                connections.accept(listener.join(), channel);
              }
            })
        .bind(address);
  }

  private static SocketProtocolFamily familyOf(InetSocketAddress address) {
    return address.getAddress() instanceof Inet4Address
        ? SocketProtocolFamily.INET
        : SocketProtocolFamily.INET6;
  }

  public void start() {
    sockets.values().forEach(socket -> socket.config().setAutoRead(true));
  }

  /** Sends a message whose loss calls for nothing. */
  public void send(Flow flow, byte[] message) {
    send(flow, message, () -> {});
  }

  /**
   * Sends a message, from the SIP thread. It opens connections only to the operator's peers: a
   * phone is reached over its own connection, or not at all.
   *
   * @param failed runs later on the SIP thread, if the message is known not to have left
   */
  public void send(Flow flow, byte[] message, Runnable failed) {
    if (flow.isLoopback()) {
      sipThread.offer(new Packet(ByteBuffer.wrap(message), flow, Set.of(), false), () -> {});
    } else if (flow.transport().isStream()) {
      sendOnConnection(flow, message, failed);
    } else {
      sendDatagram(flow, message, failed);
    }
  }

  private void sendOnConnection(Flow flow, byte[] message, Runnable failed) {
    Connection connection = connections.find(flow);
    Peer peer = connection == null ? peers.at(flow) : null;
    if (peer != null) {
      connection = connections.dial(flow, peer);
    }
    if (connection == null) {
      sipThread.execute(failed);
    } else {
      connection.send(message, failed);
    }
  }

  private void sendDatagram(Flow flow, byte[] message, Runnable failed) {
    Channel socket = requireNonNull(sockets.get(flow.listener()));
    // With the buffers full the datagram is lost, as it would be further along.
    if (socket.isWritable()) {
      socket
          .writeAndFlush(new DatagramPacket(Unpooled.wrappedBuffer(message), flow.remote()))
          .addListener(
              written -> {
                if (!written.isSuccess()) {
                  sipThread.execute(failed);
                }
              });
    }
  }

  public boolean isConnected(Flow flow) {
    return connections.find(flow) != null;
  }

  /** Keeps this flow's connection, if it has one, from being closed as idle for this long. */
  public void keepOpen(Flow flow, Duration time) {
    Connection connection = flow.transport().isStream() ? connections.find(flow) : null;
    if (connection != null) {
      connection.keepFor(time);
    }
  }

  /** Sends to a peer over the TLS connection that it opened and offered for reuse (RFC 5923). */
  public void reuse(Sender sender) {
    Flow toPeer = peers.flowTo(sender);
    if (toPeer.transport() == Transport.TLS && !toPeer.equals(sender.source())) {
      connections.alias(toPeer, sender.source());
    }
  }

  /** Describes who sent a response, which has no Via of its own to tell a reused connection by. */
  public Sender responder(Packet response) {
    return Sender.of(connections.standsFor(response.source()), response.names());
  }

  /** Picks up renewed TLS files. It blocks. */
  public void refreshTls() {
    if (tls != null) {
      tls.refresh();
    }
  }

  @Override
  public void close() {
    Stream.of(datagramLoop, streamLoops)
        .map(loops -> loops.shutdownGracefully(0, 2, SECONDS))
        .toList()
        .forEach(stopped -> stopped.awaitUninterruptibly());
  }
}
