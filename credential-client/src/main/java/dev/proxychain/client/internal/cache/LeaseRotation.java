package dev.proxychain.client.internal.cache;

import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.Nonces;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which lease challenges use, and whose states are fetched and kept. The next lease takes
 * over once every cached user has its states. Thread-safe.
 */
public final class LeaseRotation {
  private static final Logger LOG = LoggerFactory.getLogger(LeaseRotation.class);

  private final Consumer<Leases> user;
  private final Clock clock;

  private List<Lease> offered = List.of();
  private @Nullable Lease current;
  private @Nullable Lease next;
  private @Nullable Lease previous;
  private @Nullable Lease backup;
  private boolean outage;
  private Duration timeToLoad = Duration.ZERO;
  private long rotatedSecond;
  private Leases published = Leases.NONE;

  public LeaseRotation(Consumer<Leases> user, Clock clock) {
    this.user = user;
    this.clock = clock;
  }

  /** Takes a server's offer. A lease that it leaves out has ended. */
  public synchronized void offer(List<Lease> leases) {
    offered = leases;
    Lease newest = leases.stream().max(Comparator.comparingLong(Lease::expiry)).orElse(null);
    if (newest != null && newest.expiredAt(now())) {
      LOG.error("The server's newest lease has expired by this machine's clock; check both clocks");
    }
    if (current == null || newest == null || !isUsable(current)) {
      current = newest;
      next = null;
    } else if (newest.expiry() <= current.expiry()) {
      next = null;
    } else if (!newest.equals(next)) {
      next = newest;
      timeToLoad = Duration.ofSeconds(current.expiry() - now());
    }
    publish();
  }

  /**
   * Follows the clock and the link.
   *
   * @param backupLease null if there is no usable backup file
   */
  public synchronized void update(@Nullable Lease backupLease, boolean noServerAnswers) {
    backup = backupLease;
    outage = noServerAnswers;
    if (current != null && next != null) {
      // In an outage no states of the next lease can be fetched, so the current one serves to its
      // end.
      long margin = outage ? 0 : timeToLoad.toSeconds() / 4;
      if (current.expiredAt(now() + margin)) {
        rotate();
      }
    }
    publish();
  }

  /**
   * Returns how long the present lease had left when the next was offered, or null with no next.
   */
  synchronized @Nullable Duration timeToLoad() {
    return next == null ? null : timeToLoad;
  }

  /** Takes note that every cached user has the states of these leases. */
  synchronized void loaded(List<Lease> leases) {
    if (next != null && leases.contains(next)) {
      rotate();
      publish();
    }
  }

  private void rotate() {
    previous = current;
    current = next;
    next = null;
    rotatedSecond = now();
  }

  private void publish() {
    if (previous != null
        && (!isUsable(previous) || now() - rotatedSecond > Nonces.LIFETIME_SECONDS)) {
      previous = null;
    }
    // In an outage the backup file has states for everyone, and the cache for some.
    Leases leases =
        outage && backup != null
            ? new Leases(backup, List.of(backup), present(current, next, previous))
            : new Leases(current, present(current, next), present(previous, backup));
    if (!leases.equals(published)) {
      published = leases;
      user.accept(leases);
    }
  }

  private boolean isUsable(Lease lease) {
    return offered.contains(lease) && !lease.expiredAt(now());
  }

  private long now() {
    return clock.millis() / 1000;
  }

  private static List<Lease> present(@Nullable Lease... leases) {
    return Arrays.stream(leases).filter(Objects::nonNull).toList();
  }
}
