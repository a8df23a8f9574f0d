package dev.proxychain.proxy.cluster;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.file.WatchedFile;
import dev.proxychain.proxy.locate.Members;
import dev.proxychain.proxy.registrar.Bindings;
import dev.proxychain.proxy.registrar.SharedBindings;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transport;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A proxy's part in a cluster, from before it takes requests until it stops. */
public final class Cluster implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Cluster.class);
  private static final Duration START_LIMIT = Duration.ofSeconds(10);
  private static final long LEAVE_SECONDS = 1;

  private final Connector connector;
  private final LogWriter writer;
  private final StoreThread writing;
  private final StoreThread reading;

  private Cluster(
      ClusterSettings settings,
      ProxyConfig config,
      Bindings own,
      boolean stateful,
      Clock clock,
      MeterRegistry metrics)
      throws IOException {
    var bundleFile = new WatchedFile(settings.bundle());
    Bundle bundle = Bundle.read(settings.bundle());
    Listener listener = listenerFor(settings.listener(), config.listeners());
    var keys = new OwnKeys(bundle, seatAt(listener, stateful));
    var changes = new Changes();
    var bindings = SharedBindings.share(own, config.listeners(), stateful, clock, changes::add);
    Members members = config.peers().members();
    Counter rewrites = metrics.counter("proxychain.proxy.location.rewrites");
    Counter errors = metrics.counter("proxychain.proxy.location.errors");
    var reader = new LogReader(bindings, members, keys, listener, clock, metrics);
    this.writer = new LogWriter(bindings, changes, keys, bundle, bundleFile, clock, rewrites);
    this.connector = new Connector(settings);
    this.writing = new StoreThread("write", writer, connector, errors);
    this.reading = new StoreThread("read", reader, connector, errors);
    measure(metrics, bindings, changes, members);
  }

  /**
   * Starts to share the bindings. It returns once it has those of the other proxies, or has found
   * the store down.
   *
   * @throws IOException only for a wrong setting, and not for a store that does not answer
   */
  public static Cluster join(
      ClusterSettings settings,
      ProxyConfig config,
      Bindings own,
      boolean stateful,
      Clock clock,
      MeterRegistry metrics)
      throws IOException {
    var cluster = new Cluster(settings, config, own, stateful, clock, metrics);
    cluster.writing.start();
    cluster.reading.start();
    try {
      if (!cluster.reading.awaitSettled(START_LIMIT)) {
        log.warn("Starting before all of the other proxies' bindings are read");
      }
      return cluster;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      cluster.close();
      throw new InterruptedIOException();
    }
  }

  private static Listener listenerFor(@Nullable Endpoint wanted, Listeners listeners)
      throws UnknownHostException {
    InetAddress host = wanted == null ? null : InetAddress.getByName(wanted.host());
    Listener chosen =
        listeners.all().stream()
            .filter(one -> !one.transport().isWebSocket())
            .filter(
                one ->
                    wanted == null
                        || (one.transport() == wanted.transport()
                            && one.bound().getAddress().equals(host)
                            && (wanted.port() == 0 || one.bound().getPort() == wanted.port())))
            .min(Comparator.comparing(one -> one.transport() != Transport.UDP))
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "The other proxies cannot reach a WebSocket; add --cluster-listen"));
    if (wanted == null
        && !chosen.transport().isSecure()
        && listeners.all().stream().anyMatch(one -> one.transport().isSecure())) {
      log.warn(
          "Calls between proxies are not encrypted, and sips: calls do not cross. To change that,"
              + " give --cluster-listen a tls:// address.");
    }
    return chosen;
  }

  /** Proxies that share a public name are told apart by the addresses that they are bound to. */
  private static Card.Seat seatAt(Listener listener, boolean stateful) throws IOException {
    InetSocketAddress address = listener.bound();
    if (address.getAddress().isAnyLocalAddress() || address.getPort() != listener.port()) {
      address = new InetSocketAddress(listener.host(), listener.port());
    }
    if (address.isUnresolved()) {
      throw new IOException(
          "The other proxies need the address of %s, which is unknown. Give --cluster-listen one."
              .formatted(listener.host()));
    }
    var endpoint = new Endpoint(listener.transport(), listener.host(), listener.port());
    return new Card.Seat(endpoint, address, stateful);
  }

  private void measure(
      MeterRegistry metrics, SharedBindings bindings, Changes changes, Members members) {
    String prefix = "proxychain.proxy.location.";
    Gauge.builder(prefix + "up", () -> writing.isWorking() && reading.isWorking() ? 1 : 0)
        .register(metrics);
    Gauge.builder(prefix + "unwritten", changes::size).register(metrics);
    Gauge.builder(prefix + "bindings", bindings::copyCount).register(metrics);
    for (boolean up : new boolean[] {true, false}) {
      Gauge.builder(
              prefix + "proxies",
              () -> members.all().stream().filter(member -> member.isUp() == up).count())
          .tag("state", up ? "up" : "down")
          .register(metrics);
    }
  }

  /** Tells the other proxies that this one is about to stop. It does not block. */
  public void leave() {
    writer.leave();
  }

  /** The bindings stay in the store, since the phones still count on them. */
  @Override
  public void close() {
    leave();
    try {
      if (writing.isWorking() && !writer.awaitLeft(LEAVE_SECONDS)) {
        log.debug("The other proxies will learn from their probes that this one has stopped");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    var unused = CompletableFuture.allOf(writing.stop(), reading.stop()).thenRun(connector::close);
  }
}
