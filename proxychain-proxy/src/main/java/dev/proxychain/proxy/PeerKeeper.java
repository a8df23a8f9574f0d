package dev.proxychain.proxy;

import static java.util.Objects.requireNonNull;

import dev.proxychain.proxy.locate.NameServers;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.locate.PeerRefresher;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.transport.Listeners;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Keeps the peers' addresses fresh and their gauges in place, also as a reload changes them. */
final class PeerKeeper implements AutoCloseable {
  private final Peers peers;
  private final Listeners listeners;
  private final NameServers dns;
  private final MeterRegistry metrics;
  // Each name has a thread, so that a slow one delays no other.
  private final Map<Peer, ScheduledExecutorService> lookUps = new HashMap<>();
  private final List<Gauge> gauges = new ArrayList<>();

  PeerKeeper(Peers peers, Listeners listeners, NameServers dns, MeterRegistry metrics) {
    this.peers = peers;
    this.listeners = listeners;
    this.dns = dns;
    this.metrics = metrics;
  }

  /** Puts these routes in force, once the names that are new have been looked up. It blocks. */
  synchronized void use(Peers next) {
    Map<Peer, ScheduledExecutorService> added = new HashMap<>();
    for (Peer peer : next.all()) {
      if (!lookUps.containsKey(peer)) {
        added.put(
            peer,
            Executors.newScheduledThreadPool(1, new DefaultThreadFactory("sip-refresh", true)));
      }
    }
    lookUps.putAll(added);
    PeerRefresher.start(added, listeners, dns);
    peers.become(next);
    for (Peer peer : List.copyOf(lookUps.keySet())) {
      if (!next.all().contains(peer)) {
        requireNonNull(lookUps.remove(peer)).shutdownNow();
      }
    }
    gauges.forEach(metrics::remove);
    gauges.clear();
    next.upstreams().forEach(peer -> measureHealth("upstream", peer));
    next.routeTargets().forEach(peer -> measureHealth("route", peer));
  }

  private void measureHealth(String role, Peer peer) {
    gauges.add(
        Gauge.builder(
                "proxychain.proxy." + role + ".up",
                () -> peer.flows().stream().filter(peer::isUp).count())
            .tag(role, peer.endpoint().toString())
            .register(metrics));
  }

  @Override
  public synchronized void close() {
    lookUps.values().forEach(ExecutorService::shutdownNow);
  }
}
