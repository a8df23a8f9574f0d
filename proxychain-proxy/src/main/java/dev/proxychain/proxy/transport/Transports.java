package dev.proxychain.proxy.transport;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.reason.Reason;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A proxy's sockets. What arrives goes to a {@link Worker}, and sending never blocks. */
public final class Transports implements MessageSender, AutoCloseable {
  /** Hears what the sockets do, on any thread. It must not block. */
  public interface Observer {
    default void onSend(Flow flow, byte[] message) {}

    default void onRefusal(Flow connection, Reason reason, String detail) {}
  }

  private final Map<Listener, MessageSender> datagramSenders = new ConcurrentHashMap<>();
  private final List<UdpPort> datagramPorts = new ArrayList<>();
  private final List<Channel> streamPorts = new ArrayList<>();
  private final Workers workers;
  private final Function<Flow, @Nullable Endpoint> peerAt;
  private final Limits limits;
  private final @Nullable TlsContexts tls;
  private final Connections connections;
  private final Counter refused;
  private @Nullable ConnectionLimit connectionLimit;
  private volatile Observer observer = new Observer() {};

  /**
   * Creates a set of sockets, which opens connections only to the peers that {@code peerAt} knows.
   */
  public Transports(
      Workers workers,
      Function<Flow, @Nullable Endpoint> peerAt,
      @Nullable TlsFiles tlsFiles,
      Origins origins,
      Limits limits,
      MeterRegistry metrics)
      throws IOException {
    this.workers = workers;
    this.peerAt = peerAt;
    this.limits = limits;
    this.tls = tlsFiles == null ? null : new TlsContexts(tlsFiles);
    this.refused = metrics.counter("proxychain.proxy.dropped", "cause", "too_many_connections");
    this.connections = new Connections(workers, tls, origins, limits, () -> observer, metrics);
  }

  public void observeWith(Observer observer) {
    this.observer = observer;
  }

  /** Returns when the TLS certificate in use expires, if there is one. */
  public Optional<Instant> certificateExpiry() {
    return Optional.ofNullable(tls).map(TlsContexts::expiry);
  }

  /** Fails unless the files could be used. */
  public static void check(TlsFiles files) throws IOException {
    var unused = new TlsContexts(files);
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
    try {
      return transport.isStream() ? bindStream(address, describe) : bindDatagram(address, describe);
    } catch (IOException e) {
      throw new IOException(
          "Cannot listen on %s: %s. Choose a free port on one of this machine's addresses."
              .formatted(Listener.at(transport, address).endpoint(), Causes.describe(e)),
          e);
    }
  }

  private Listener bindDatagram(
      InetSocketAddress address, Function<InetSocketAddress, Listener> describe)
      throws IOException {
    Listener listener = describe.apply(DatagramPort.requireFree(address));
    var receiver = new DatagramReceiver(listener, workers, limits.maxMessageBytes(), this);
    UdpPort port =
        address.getAddress().isAnyLocalAddress() && DatagramPort.canShare()
            ? new WildcardPort(listener.bound(), receiver, workers)
            : new DatagramPort(listener.bound(), Flow.NONE, false, receiver, workers);
    datagramPorts.add(port);
    sendThrough(listener, port);
    return listener;
  }

  /** Sets what sends a UDP listener's datagrams. The warm-up gives something that is no socket. */
  public void sendThrough(Listener listener, MessageSender sender) {
    datagramSenders.put(listener, sender);
  }

  private Listener bindStream(
      InetSocketAddress address, Function<InetSocketAddress, Listener> describe)
      throws IOException {
    if (connectionLimit == null) {
      connectionLimit = new ConnectionLimit(limits.maxConnections(), refused);
    }
    var listener = new CompletableFuture<Listener>();
    ChannelFuture bound =
        new ServerBootstrap()
            .group(workers.streamLoops())
            .channelFactory(() -> Sockets.server(address))
            .handler(
                connectionLimit.handler(
                    remote ->
                        observer.onRefusal(
                            new Flow(listener.join(), remote),
                            Reason.TOO_MANY_CONNECTIONS,
                            "see --max-connections")))
            .option(ChannelOption.AUTO_READ, false)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    connections.accept(listener.join(), channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(bound.cause());
    }
    int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
    listener.complete(describe.apply(new InetSocketAddress(address.getAddress(), port)));
    streamPorts.add(bound.channel());
    return listener.join();
  }

  public void start() {
    datagramPorts.forEach(UdpPort::start);
    streamPorts.forEach(port -> port.config().setAutoRead(true));
  }

  /** A phone is reached over its own connection, or not at all. */
  @Override
  public void send(Flow flow, byte[] message, Runnable failed) {
    observer.onSend(flow, message);
    if (flow.isLoopback()) {
      sendToSelf(flow, message);
    } else if (flow.transport().isStream()) {
      sendOnConnection(flow, message, failed);
    } else {
      requireNonNull(datagramSenders.get(flow.listener())).send(flow, message, failed);
    }
  }

  /** A spiral is queued, since its worker is the one that sends it. */
  private void sendToSelf(Flow flow, byte[] message) {
    Packet packet = workers.parse(message, message.length, flow, Set.of(), false);
    if (packet != null) {
      workers.dispatch(packet, false, () -> {});
    }
  }

  private void sendOnConnection(Flow flow, byte[] message, Runnable failed) {
    Connection connection = connections.find(flow);
    Endpoint peer = connection == null ? peerAt.apply(flow) : null;
    if (peer != null) {
      connection = connections.dial(flow.withConnection(Flow.NONE), peer);
    }
    if (connection == null) {
      failed.run();
    } else {
      connection.send(message, failed);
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
  public void alias(Flow toPeer, Flow itsConnection) {
    if (toPeer.transport() == Transport.TLS && !toPeer.equals(itsConnection)) {
      connections.alias(toPeer, itsConnection);
    }
  }

  /** Describes who sent a response, which has no Via of its own to tell a reused connection by. */
  public Sender responder(Packet response) {
    return Sender.of(connections.standsFor(response.source()), response.names());
  }

  /** Picks up renewed TLS files, and the machine's new addresses. It blocks. */
  public void refresh() {
    datagramPorts.forEach(UdpPort::refresh);
    if (tls != null) {
      tls.refresh();
    }
  }

  /** Closes the UDP sockets. The others end with their event loops. */
  @Override
  public void close() throws IOException {
    for (UdpPort port : datagramPorts) {
      port.close();
    }
  }
}
