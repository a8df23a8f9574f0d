package dev.proxychain.proxy;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.proxy.call.DisabledAccounts;
import dev.proxychain.proxy.cluster.Cluster;
import dev.proxychain.proxy.locate.Connectable;
import dev.proxychain.proxy.locate.NameServers;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.registrar.BindingAudit;
import dev.proxychain.proxy.registrar.Bindings;
import dev.proxychain.proxy.registrar.KeepAlives;
import dev.proxychain.proxy.transaction.TransactionBudget;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transports;
import dev.proxychain.proxy.transport.Workers;
import dev.proxychain.runtime.file.FileErrors;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running proxy.
 *
 * <pre>{@code
 * try (var proxy =
 *     SipProxy.builder()
 *         .listen("udp://127.0.0.1:0")
 *         .authentication(Authenticator.builder().credentials(client))
 *         .start()) {
 *   InetSocketAddress address = proxy.address();
 * }
 * }</pre>
 */
public final class SipProxy implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(SipProxy.class);
  private static final long REFRESH_SECONDS = 30;

  private final Deque<AutoCloseable> parts;
  private final ProxyBuilder settings;
  private final Engine engine;
  private final Workers workers;
  private final PeerKeeper peerKeeper;
  private final @Nullable Cluster cluster;

  public static ProxyBuilder builder() {
    return new ProxyBuilder();
  }

  static SipProxy start(ProxyBuilder settings) throws IOException {
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return new SipProxy(settings, parts);
    } catch (IOException | RuntimeException e) {
      closeAll(parts);
      throw e;
    }
  }

  private SipProxy(ProxyBuilder settings, Deque<AutoCloseable> parts) throws IOException {
    this.settings = settings;
    this.parts = parts;
    MeterRegistry metrics = settings.metrics;
    var peers = new Peers(settings.routes, settings.realmRoutes, new TrustList(settings.trusted));
    var connectable = new Connectable(peers);
    var bindings = new Bindings(Bindings.DEFAULT_CAPACITY, Clock.systemUTC());
    parts.push(bindings);
    workers =
        new Workers(
            settings.threads, settings.batchInterval, settings.limits.maxBacklog(), metrics);
    parts.push(workers);
    var transports =
        new Transports(
            workers,
            connectable::endpointAt,
            settings.tls,
            settings.origins,
            settings.limits,
            metrics);
    // They close after the workers, or the sending of a last message would seem to fail.
    parts.addLast(transports);
    Listeners listeners =
        ListenerPlan.open(settings.listeners, settings.advertised, peers, transports::bind);
    if (settings.bindingsFile != null) {
      bindings.keepIn(settings.bindingsFile, listeners);
    }

    engine = new Engine(settings, listeners, peers, connectable, transports, bindings);
    engine.runOn(workers);
    // After the workers, which make the last events.
    parts.addLast(engine.reports.events);
    if (settings.eventsFile != null) {
      engine.reports.events.writeTo(settings.eventsFile);
    }
    peerKeeper =
        new PeerKeeper(
            peers, listeners, new NameServers(settings.dnsServers, settings.dns), metrics);
    parts.push(peerKeeper);
    peerKeeper.use(peers);
    schedule(transports, bindings);
    measure(metrics, bindings);
    cluster =
        settings.cluster == null
            ? null
            : Cluster.join(
                settings.cluster,
                engine.config,
                bindings,
                settings.stateful,
                Clock.systemUTC(),
                metrics);
    if (cluster != null) {
      parts.push(cluster);
    }
    transports.start();
  }

  /** Starts what repeats in the background. */
  private void schedule(Transports transports, Bindings bindings) {
    var refresher =
        Executors.newScheduledThreadPool(1, new DefaultThreadFactory("sip-refresh", true));
    parts.push(refresher::shutdownNow);
    var unused =
        refresher.scheduleWithFixedDelay(
            transports::refresh, REFRESH_SECONDS, REFRESH_SECONDS, SECONDS);
    var audit = new BindingAudit(engine.config, bindings, engine.owners);
    engine.owners.onChange(audit::onChange);
    workers.every(BindingAudit.INTERVAL, audit::checkSome);
    workers.every(
        settings.keepAliveInterval.dividedBy(KeepAlives.SLICES),
        new KeepAlives(bindings, audit, transports::send)::visitNextSlice);
    workers.every(settings.probeInterval, engine.probes::nextRound);
    var disabled = new DisabledAccounts(engine.calls, engine.owners, settings.graceOfDisabled);
    engine.owners.onChange(disabled::onChange);
    workers.every(DisabledAccounts.INTERVAL, disabled::checkSome);
  }

  private void measure(MeterRegistry metrics, Bindings bindings) {
    TransactionBudget budget = engine.budget;
    Gauge.builder("proxychain.proxy.backlog", workers::backlog).register(metrics);
    Gauge.builder("proxychain.proxy.transactions", budget::serverTransactions).register(metrics);
    Gauge.builder("proxychain.proxy.branches", budget::pendingClientTransactions).register(metrics);
    Gauge.builder("proxychain.proxy.bindings", bindings::count).register(metrics);
    Gauge.builder("proxychain.proxy.calls", engine.calls::count).register(metrics);
    if (settings.tls != null) {
      Gauge.builder(
              "proxychain.proxy.tls.certificate.expiry.seconds",
              () -> engine.transports.certificateExpiry().orElseThrow().getEpochSecond())
          .register(metrics);
    }
  }

  /**
   * Takes the upstreams, routes and trusted peers of other settings, and nothing else of them.
   * Calls in progress keep their way. It blocks while new names are looked up.
   *
   * @throws IllegalArgumentException if they do not fit this proxy, which then stays as it was
   */
  public void reload(ProxyBuilder changed) {
    settings.requireFit(changed.trusted, changed.routes);
    Peers next =
        engine
            .config
            .peers()
            .changedTo(changed.routes, changed.realmRoutes, new TrustList(changed.trusted));
    ListenerPlan.requireReach(engine.config.listeners(), next);
    peerKeeper.use(next);
  }

  /**
   * Refuses all requests outside dialogs from now on, and waits for those that are open.
   *
   * @return false if some were still open at the limit
   */
  public boolean drain(Duration limit) throws InterruptedException {
    engine.draining = true;
    if (cluster != null) {
      cluster.leave();
    }
    return Drain.await(engine, workers, limit);
  }

  SupportDesk desk() {
    return engine.desk;
  }

  /** Returns where it listens, with the ports that it really has. */
  public List<Endpoint> endpoints() {
    return engine.config.listeners().all().stream().map(Listener::endpoint).toList();
  }

  /** Returns the address of its first listener. */
  public InetSocketAddress address() {
    return engine.config.listeners().all().get(0).bound();
  }

  @Override
  public void close() {
    closeAll(parts);
  }

  private static void closeAll(Deque<AutoCloseable> parts) {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        log.warn("Could not stop cleanly: {}", FileErrors.describe(e));
      }
    }
  }
}
