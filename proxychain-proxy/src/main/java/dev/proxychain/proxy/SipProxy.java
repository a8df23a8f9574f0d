package dev.proxychain.proxy;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.Authenticator;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.proxy.forward.EngineParts;
import dev.proxychain.proxy.locate.LocationService;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.locate.PeerResolver;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Probes;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.registrar.Bindings;
import dev.proxychain.proxy.registrar.KeepAlives;
import dev.proxychain.proxy.registrar.Registrar;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.routing.Router;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transports;
import dev.proxychain.proxy.transport.Worker;
import dev.proxychain.proxy.transport.Workers;
import dev.proxychain.runtime.file.FileErrors;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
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
  private static final long FIRST_LOOK_UP_SECONDS = 2;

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
    var peers = new Peers(settings.upstreams, settings.routes, new TrustList(settings.trusted));
    var bindings = new Bindings(Bindings.DEFAULT_CAPACITY, settings.clock);
    parts.push(bindings);
    Workers threads = settings.engine.threads(settings);
    parts.push(threads);
    var transports = new Transports(threads, peers, settings.tls, settings.limits, metrics);
    Listeners listeners =
        ListenerPlan.open(settings.listeners, settings.advertised, peers, transports);
    if (settings.bindingsFile != null) {
      bindings.keepIn(settings.bindingsFile, listeners);
    }

    List<String> hosts =
        Stream.concat(settings.domains.stream(), listeners.hosts().stream()).toList();
    Authenticator authenticator = authenticator(settings, hosts);
    String realm =
        authenticator == null ? requireNonNull(settings.openRealm) : authenticator.realm();
    var site = new ProxyConfig(new Realm(realm, hosts), listeners, peers);
    var registrar = new Registrar(site, bindings, transports::keepOpen);
    LocationService locations = peers.upstreams().isEmpty() ? registrar : LocationService.NONE;
    var probes = new Probes(peers.upstreams(), transports);
    var policy =
        new Router(
            site,
            settings.tokenKey,
            authenticator,
            locations,
            settings.allowsInbound,
            transports::isConnected);
    var tags = new ResponseTags(new SecureRandom());
    var shared =
        new EngineParts(
            site,
            policy,
            settings.filter,
            registrar,
            probes,
            transports,
            tags,
            settings.limits,
            metrics);
    for (Worker thread : threads.handlers()) {
      thread.deliverTo(settings.engine.on(thread, shared, settings));
    }

    parts.push(refreshInBackground(site, transports, settings.dns)::shutdownNow);
    Worker timers = threads.timers();
    Duration slice = settings.keepAliveInterval.dividedBy(KeepAlives.SLICES);
    var unusedKeepAlives =
        timers.every(slice, slice, new KeepAlives(bindings, transports::send)::visitNextSlice);
    var unusedProbes =
        timers.every(settings.probeInterval, settings.probeInterval, probes::nextRound);
    measure(metrics, bindings, peers);
    transports.start();
    return listeners;
  }

  private static @Nullable Authenticator authenticator(ProxyBuilder settings, List<String> hosts) {
    return settings.authentication == null
        ? settings.authenticator
        : settings
            .authentication
            .domains(hosts)
            .listener(new AuthenticationLog(settings.metrics))
            .build();
  }

  /** Keeps addresses and TLS files fresh. Each name has a thread, so a slow one delays no other. */
  private static ExecutorService refreshInBackground(
      ProxyConfig site, Transports transports, PeerResolver.Dns dns) {
    var resolver = new PeerResolver(site.listeners(), dns);
    Collection<Peer> peers = site.peers().all();
    var threads =
        Executors.newScheduledThreadPool(
            peers.size() + 1, new DefaultThreadFactory("sip-refresh", true));
    List<CompletableFuture<?>> first = new ArrayList<>();
    for (Peer peer : peers) {
      if (IpAddresses.literal(peer.endpoint().host()) != null) {
        resolver.resolve(peer);
      } else {
        first.add(CompletableFuture.runAsync(() -> resolver.resolve(peer), threads));
        repeat(threads, () -> resolver.resolve(peer));
      }
    }
    repeat(threads, transports::refreshTls);
    CompletableFuture.allOf(first.toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, FIRST_LOOK_UP_SECONDS, SECONDS)
        .join();
    return threads;
  }

  private static void repeat(ScheduledExecutorService threads, Runnable task) {
    var unused = threads.scheduleWithFixedDelay(task, REFRESH_SECONDS, REFRESH_SECONDS, SECONDS);
  }

  private static void measure(MeterRegistry metrics, Bindings bindings, Peers peers) {
    Gauge.builder("proxychain.proxy.bindings", bindings::count).register(metrics);
    for (Peer peer : peers.upstreams()) {
      Gauge.builder(
              "proxychain.proxy.upstream.up",
              () -> peer.flows().stream().filter(peer::isUp).count())
          .tag("upstream", peer.endpoint().toString())
          .register(metrics);
    }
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
