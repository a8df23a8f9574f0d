package dev.proxychain.proxy.locate;

import static java.util.Map.entry;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Listeners;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks each peer's name up again when its records expire, so that no request waits for DNS. */
public final class PeerRefresher {
  private static final Logger log = LoggerFactory.getLogger(PeerRefresher.class);
  private static final long FIRST_LOOK_UP_SECONDS = 2;
  private static final Duration AFTER_ERROR = Duration.ofSeconds(30);

  private PeerRefresher() {}

  /**
   * Starts the look-ups, and waits briefly for the first ones.
   *
   * @param peers each with a thread of its own
   */
  public static void start(
      Map<Peer, ScheduledExecutorService> peers, Listeners listeners, NameServers dns) {
    List<CompletableFuture<?>> first = new ArrayList<>();
    for (Map.Entry<Peer, ScheduledExecutorService> entry : peers.entrySet()) {
      Peer peer = entry.getKey();
      ScheduledExecutorService threads = entry.getValue();
      var resolver = new PeerResolver(peer, listeners, dns);
      if (IpAddresses.literal(peer.endpoint().host()) != null) {
        resolver.resolve();
      } else {
        first.add(CompletableFuture.runAsync(() -> refresh(resolver, threads), threads));
      }
    }
    CompletableFuture.allOf(first.toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, FIRST_LOOK_UP_SECONDS, SECONDS)
        .join();
  }

  private static void refresh(PeerResolver resolver, ScheduledExecutorService threads) {
    Duration lifetime = AFTER_ERROR;
    try {
      lifetime = resolver.resolve();
    } catch (RuntimeException e) {
      log.error("A look-up failed", e);
    }
    var unused =
        threads.schedule(() -> refresh(resolver, threads), lifetime.toMillis(), MILLISECONDS);
  }
}
