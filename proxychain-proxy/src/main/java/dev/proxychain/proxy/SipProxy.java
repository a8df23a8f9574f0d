package dev.proxychain.proxy;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.proxy.cluster.Cluster;
import dev.proxychain.proxy.locate.Connectable;
import dev.proxychain.proxy.locate.NameServers;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.locate.PeerRefresher;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.registrar.BindingAudit;
import dev.proxychain.proxy.registrar.Bindings;
import dev.proxychain.proxy.registrar.KeepAlives;
import dev.proxychain.proxy.routing.ProxyConfig;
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
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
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
  private final Listeners listeners;

  private SipProxy(Deque<AutoCloseable> parts, Listeners listeners) {
    this.parts = parts;
    this.listeners = listeners;
  }

  public static ProxyBuilder builder() {
    return new ProxyBuilder();
  }

  static SipProxy start(ProxyBuilder settings) throws IOException {
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return new SipProxy(parts, assemble(settings, parts));
    } catch (IOException | RuntimeException e) {
      closeAll(parts);
      throw e;
    }
  }

  private static Listeners assemble(ProxyBuilder settings, Deque<AutoCloseable> parts)
      throws IOException {
    MeterRegistry metrics = settings.metrics;
    var trusted = new TrustList(settings.trusted);
    var peers = new Peers(settings.routes, settings.realmRoutes, trusted);
    var connectable = new Connectable(peers, trusted);
    var bindings = new Bindings(Bindings.DEFAULT_CAPACITY, settings.clock);
    parts.push(bindings);
    var workers =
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
        ListenerPlan.open(settings.listeners, settings.advertised, peers, transports);
    if (settings.bindingsFile != null) {
      bindings.keepIn(settings.bindingsFile, listeners);
    }

    var engine = new Engine(settings, listeners, peers, connectable, transports, bindings);
    engine.runOn(workers);
    var dns = new NameServers(settings.dnsServers, settings.dns);
    parts.push(refreshInBackground(engine.config, transports, dns)::shutdownNow);
    var audit = new BindingAudit(engine.config, bindings, engine.owners);
    engine.owners.onChange(audit::onChange);
    workers.every(BindingAudit.INTERVAL, audit::checkSome);
    workers.every(
        settings.keepAliveInterval.dividedBy(KeepAlives.SLICES),
        new KeepAlives(bindings, audit, transports::send)::visitNextSlice);
    workers.every(settings.probeInterval, engine.probes::nextRound);
    measure(metrics, workers, engine.budget, bindings, peers);
    if (settings.cluster != null) {
      parts.push(
          Cluster.join(
              settings.cluster,
              engine.config,
              bindings,
              settings.stateful,
              settings.clock,
              metrics));
    }
    transports.start();
    return listeners;
  }

  /** Keeps addresses and TLS files fresh. Each name has a thread, so a slow one delays no other. */
  private static ExecutorService refreshInBackground(
      ProxyConfig config, Transports transports, NameServers dns) {
    Collection<Peer> peers = config.peers().all();
    var threads =
        Executors.newScheduledThreadPool(
            peers.size() + 1, new DefaultThreadFactory("sip-refresh", true));
    var unused =
        threads.scheduleWithFixedDelay(
            transports::refresh, REFRESH_SECONDS, REFRESH_SECONDS, SECONDS);
    PeerRefresher.start(peers, config.listeners(), dns, threads);
    return threads;
  }

  private static void measure(
      MeterRegistry metrics,
      Workers workers,
      TransactionBudget budget,
      Bindings bindings,
      Peers peers) {
    Gauge.builder("proxychain.proxy.backlog", workers::backlog).register(metrics);
    Gauge.builder("proxychain.proxy.transactions", budget::serverTransactions).register(metrics);
    Gauge.builder("proxychain.proxy.branches", budget::pendingClientTransactions).register(metrics);
    Gauge.builder("proxychain.proxy.bindings", bindings::count).register(metrics);
    peers.upstreams().forEach(peer -> measureHealth(metrics, "upstream", peer));
    peers.routeTargets().forEach(peer -> measureHealth(metrics, "route", peer));
  }

  private static void measureHealth(MeterRegistry metrics, String role, Peer peer) {
    Gauge.builder(
            "proxychain.proxy." + role + ".up",
            () -> peer.flows().stream().filter(peer::isUp).count())
        .tag(role, peer.endpoint().toString())
        .register(metrics);
  }

  /** Returns where it listens, with the ports that it really has. */
  public List<Endpoint> endpoints() {
    return listeners.all().stream().map(Listener::endpoint).toList();
  }

  /** Returns the address of its first listener. */
  public InetSocketAddress address() {
    return listeners.all().get(0).bound();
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
