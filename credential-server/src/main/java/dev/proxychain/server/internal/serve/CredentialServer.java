package dev.proxychain.server.internal.serve;

import dev.proxychain.client.internal.connection.EventLoops;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.HostPort;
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
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Serves proxies from a home, which must stay open until this is closed. */
public final class CredentialServer implements AutoCloseable {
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

  /** Starts listening; port 0 picks a free port. */
  public CredentialServer(
      Home home, InetSocketAddress address, IssuingPolicy policy, MeterRegistry registry)
      throws IOException {
    this.home = home;
    var metrics = new ServerMetrics(registry);
    tls = new ServerTls(home);
    var expiries = new ExpiryWatch(home, tls, metrics);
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
   * Asks the connected proxies for an account's registrations. It completes within seconds, and
   * never fails.
   *
   * @param end whether they are to end them
   */
  public CompletableFuture<Registrations> registrations(String accountId, boolean end) {
    List<CompletableFuture<Registrations.Answer>> answers = new ArrayList<>();
    connections.forEach(session -> session.inquire(accountId, end).ifPresent(answers::add));
    return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
        .thenApply(all -> Registrations.of(answers.stream().map(CompletableFuture::join).toList()));
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) listener.localAddress();
  }

  /** Returns why proxies are being turned away, if they are. Does not block. */
  public Optional<String> whyNotReady() {
    return home.clock().instant().isAfter(tls.expiry())
        ? Optional.of("The server's certificate has expired. Run 'server renew'.")
        : services.watcher().whyStale();
  }

  @Override
  public void close() {
    listener.close().awaitUninterruptibly();
    connections.forEach(Session::dismiss);
    poller.close();
    chores.close();
    services.close();
    loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    Pool.logged("Saving observed use", home.observedUse()::save).run();
  }
}
