package dev.proxychain.proxy.transport;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.log.Causes;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open connections by flow, so that each is used in both directions. */
@SuppressWarnings("FutureReturnValueIgnored") // A Connection learns of failures by its closing.
final class Connections {
  private static final Logger log = LoggerFactory.getLogger(Connections.class);
  private static final int CONNECT_TIMEOUT_MILLIS = 4000;

  private final Map<Flow, Connection> open = new ConcurrentHashMap<>();
  private final Map<Flow, Flow> aliases = new ConcurrentHashMap<>();
  private final SecureRandom random = new SecureRandom();
  private final SendBudget budget = new SendBudget();
  private final ReceiveBudget unfinished = new ReceiveBudget();
  private final Workers workers;
  private final @Nullable TlsContexts tls;
  private final Origins origins;
  private final Limits limits;
  private final Supplier<Transports.Observer> observer;

  Connections(
      Workers workers,
      @Nullable TlsContexts tls,
      Origins origins,
      Limits limits,
      Supplier<Transports.Observer> observer,
      MeterRegistry metrics) {
    this.observer = observer;
    this.workers = workers;
    this.tls = tls;
    this.origins = origins;
    this.limits = limits;

    metrics.gaugeMapSize("proxychain.proxy.connections", List.of(), open);
  }

  @Nullable Connection find(Flow flow) {
    Connection connection = open.get(keyOf(flow));
    Flow aliased = connection == null ? aliases.get(flow) : null;
    return aliased == null ? connection : open.get(keyOf(aliased));
  }

  // The way back to a peer has the port at which it listens, and not that of its connection.
  private static Flow keyOf(Flow flow) {
    return flow.connection() == Flow.NONE
        ? flow
        : new Flow(
            flow.listener(),
            new InetSocketAddress(flow.remote().getAddress(), 0),
            flow.connection());
  }

  void alias(Flow toPeer, Flow itsConnection) {
    aliases.put(toPeer, itsConnection);
  }

  Flow standsFor(Flow connection) {
    for (Map.Entry<Flow, Flow> alias : aliases.entrySet()) {
      if (alias.getValue().equals(connection)) {
        return alias.getKey();
      }
    }
    return connection;
  }

  void accept(Listener listener, SocketChannel channel) {
    // Odd, and so never Flow.NONE.
    attach(channel, new Flow(listener, channel.remoteAddress(), random.nextInt() | 1), null);
  }

  /** Starts to connect, from the listener's own address so that the peer recognises us. */
  synchronized Connection dial(Flow flow, Endpoint peer) {
    Connection justDialled = open.get(flow);
    if (justDialled != null) {
      return justDialled;
    }
    var local = new InetSocketAddress(flow.listener().bound().getAddress(), 0);
    SocketChannel channel = Sockets.client(local);
    channel.config().setKeepAlive(true).setConnectTimeoutMillis(CONNECT_TIMEOUT_MILLIS);
    ChannelFuture registered = workers.streamLoops().register(channel);
    Connection connection = attach(channel, flow, peer);
    registered.addListener(
        unused ->
            channel
                .connect(flow.remote(), local)
                .addListener(
                    connected -> {
                      if (!connected.isSuccess()) {
                        log.debug("Cannot reach {}: {}", flow, Causes.describe(connected.cause()));
                        channel.close();
                      }
                    }));
    return connection;
  }

  private Connection attach(Channel channel, Flow flow, @Nullable Endpoint dialled) {
    var connection = new Connection(channel, flow, dialled, tls, workers, limits, budget);
    if (flow.transport().isSecure()) {
      TlsContexts contexts = requireNonNull(tls);
      channel
          .pipeline()
          .addLast(
              dialled == null
                  ? contexts.accepting(channel.alloc(), flow.transport())
                  : contexts.connecting(channel.alloc(), dialled));
    }
    ChannelPipeline pipeline = channel.pipeline().addLast(Sockets.batchingWrites());
    ReceiveBudget.Share share = unfinished.new Share(flow.party());
    if (flow.transport().isWebSocket()) {
      WebSocketHandshake.addTo(pipeline, origins, limits.maxMessageBytes(), share);
    } else {
      pipeline.addLast(new StreamFramer(limits.maxMessageBytes(), share));
    }
    if (dialled == null && flow.transport() != Transport.TCP) {
      HandshakeWatch.addTo(pipeline, flow, observer.get());
    }
    pipeline.addLast(connection);
    open.put(keyOf(flow), connection);
    channel.closeFuture().addListener(closed -> open.remove(keyOf(flow), connection));
    return connection;
  }
}
