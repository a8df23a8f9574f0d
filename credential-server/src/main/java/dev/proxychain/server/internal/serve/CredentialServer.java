package dev.proxychain.server.internal.serve;

import dev.proxychain.client.internal.connection.EventLoops;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.server.internal.cluster.ServerRecord;
import dev.proxychain.server.internal.home.Home;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves proxies from a home, which must stay open until this is closed. */
public final class CredentialServer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(CredentialServer.class);
  private static final int EVENT_LOOPS = Math.min(4, Runtime.getRuntime().availableProcessors());
  private static final WriteBufferWaterMark UNSENT_BYTES =
      new WriteBufferWaterMark(1 << 20, 2 << 20);

  private final Home home;
  private final ServerTls tls;
  private final Services services;
  private final Connections connections;
  private final Pool poller = new Pool("change log", 1);
  private final Pool chores = new Pool("chores", 1);
  private final EventLoopGroup loops;
  private final Channel listener;
  private final ExpiryWatch expiries;
  private final long id = new SecureRandom().nextLong();
  private final String name;
  private final Instant started;
  private final Relay relay;
  private volatile boolean stopping;

  /** Starts listening; port 0 picks a free port. */
  public CredentialServer(
      Home home, InetSocketAddress address, IssuingPolicy policy, MeterRegistry registry)
      throws IOException {
    this.home = home;
    var metrics = new ServerMetrics(registry);
    tls = new ServerTls(home);
    expiries = new ExpiryWatch(home, tls, metrics);
    expiries.check();
    services = Services.start(home, policy, metrics);
    connections = new Connections(metrics);
    loops = EventLoops.nio(EVENT_LOOPS, "credential-server");
    try {
      listener = HostPort.bind(bootstrap(loops, tls, services, connections), address);
    } catch (Failure e) {
      services.close();
      loops.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
      throw e;
    }
    name = NetUtil.toSocketAddressString(tls.host(), address().getPort());
    started = home.clock().instant();
    relay = new Relay(home, connections, this::describe);
    poller.repeat("Following the change log", LogWatcher.INTERVAL, this::poll);
    chores.repeat("Reloading the certificate", Duration.ofSeconds(2), tls::reload);
    chores.repeat("Saving observed use", Duration.ofSeconds(10), home.observedUse()::save);
    chores.repeat("Checking certificates", Duration.ofMinutes(1), expiries::check);
    chores.repeat("Pruning the change log", Duration.ofHours(1), home.changes()::prune);
  }

  private static ServerBootstrap bootstrap(
      EventLoopGroup loops, ServerTls tls, Services services, Connections connections) {
    return new ServerBootstrap()
        .group(loops)
        .channel(NioServerSocketChannel.class)
        .childOption(ChannelOption.TCP_NODELAY, true)
        .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
        .childHandler(
            new ChannelInitializer<SocketChannel>() {
              @Override
              protected void initChannel(SocketChannel channel) {
                channel.pipeline().addLast(tls.newHandler(channel));
                Wire.addServerCodec(channel.pipeline());
                channel.pipeline().addLast(new Session(channel, services, connections));
              }
            });
  }

  private void poll() {
    if (services.watcher().poll()) {
      connections.forEach(Session::wake);
    }
  }

  /**
   * Puts a question to the proxies of every server that may hear it. It waits for the database, but
   * not for them. The result comes within seconds, and never fails.
   */
  public CompletableFuture<Survey> ask(Question question) {
    return Survey.gather(List.of(relay.ask(question), connections.ask(name, question)));
  }

  /** Returns this server, and then the others that run on its database or lately did. It blocks. */
  public List<ServerRecord> servers() {
    return Stream.concat(Stream.of(describe()), relay.others().stream()).toList();
  }

  private ServerRecord describe() {
    return new ServerRecord(
        id,
        name,
        started,
        home.clock().instant(),
        !listener.isOpen(),
        whyNotReady().orElse(""),
        connections.size(),
        tls.expiry(),
        expiries.ofAdminApi().orElse(null));
  }

  /** Watches the admin API's certificate too. The supplier must not block. */
  public void watchAdminCertificate(Supplier<Optional<Instant>> expiry) {
    expiries.watchAdminApi(expiry);
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) listener.localAddress();
  }

  /** Returns why proxies should use another server, if they should. Does not block. */
  public Optional<String> whyNotReady() {
    if (stopping) {
      return Optional.of("The server is stopping.");
    }
    return home.clock().instant().isAfter(tls.expiry())
        ? Optional.of("The server's certificate has expired. Run 'server renew'.")
        : services.watcher().whyStale();
  }

  /** Says that it is not ready, and serves on for this long while load balancers take note. */
  public void drain(Duration time) throws InterruptedException {
    stopping = true;
    log.info("Stopping in {} s", time.toSeconds());
    Thread.sleep(time.toMillis());
  }

  /** Sends its proxies to another server, where they ask again what is unanswered. */
  @Override
  public void close() {
    stopping = true;
    listener.close().awaitUninterruptibly();
    connections.forEach(Session::dismiss);
    relay.close();
    poller.close();
    chores.close();
    services.close();
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    Pool.logged("Saving observed use", home.observedUse()::save).run();
  }
}
