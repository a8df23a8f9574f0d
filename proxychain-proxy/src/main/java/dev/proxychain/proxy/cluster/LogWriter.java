package dev.proxychain.proxy.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.file.WatchedFile;
import dev.proxychain.proxy.registrar.SharedBindings;
import io.lettuce.core.XAddArgs;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps this proxy's bindings in the store, as a log that starts with all of them and goes on with
 * their changes. Whenever the store may not have exactly what was written, it starts a new log.
 */
final class LogWriter implements StoreThread.Job {
  private static final Logger log = LoggerFactory.getLogger(LogWriter.class);
  private static final int ENTRY_BYTES = 32 << 10;
  // Every proxy checks each entry's signature, so changes gather for this long.
  private static final long PAUSE_MILLIS = 20;
  private static final long CHECK_MILLIS = 1000;
  private static final long HEARTBEAT_NANOS = MINUTES.toNanos(1);
  private static final int MIN_ENTRIES_TO_COMPACT = 1000;
  private static final int MIN_RECORDS_TO_COMPACT = 10_000;
  private static final int BINDINGS_PER_ENTRY = 20;

  private final SharedBindings bindings;
  private final Changes changes;
  private final OwnKeys keys;
  private final StoreKeys names;
  private final WatchedFile bundleFile;
  private final Clock clock;
  private final Counter rewrites;
  private final SecureRandom random = new SecureRandom();
  private final CountDownLatch left = new CountDownLatch(1);
  private volatile boolean leaving;
  private Bundle bundle;
  private @Nullable Log current;
  private boolean warnedOfRival;

  LogWriter(
      SharedBindings bindings,
      Changes changes,
      OwnKeys keys,
      Bundle bundle,
      WatchedFile bundleFile,
      Clock clock,
      Counter rewrites) {
    this.bindings = bindings;
    this.changes = changes;
    this.keys = keys;
    this.names = StoreKeys.of(keys.authority);
    this.bundle = bundle;
    this.bundleFile = bundleFile;
    this.clock = clock;
    this.rewrites = rewrites;
  }

  /** Has the others told that this proxy is about to stop. */
  void leave() {
    leaving = true;
    changes.wake();
  }

  /** Waits until the store has that news, and every change from before it. */
  boolean awaitLeft(long seconds) throws InterruptedException {
    return left.await(seconds, SECONDS);
  }

  @Override
  public boolean step(RedisClusterCommands<String, byte[]> redis)
      throws GeneralSecurityException, InterruptedException {
    Log own = current;
    if (own == null || !own.isGood(redis)) {
      own = startLog(redis);
    }
    if (own.backlog != null || changes.size() > 0) {
      own.appendRecords(redis);
      boolean upToDate = own.backlog == null && changes.size() == 0;
      if (upToDate && !leaving) {
        Thread.sleep(PAUSE_MILLIS);
      }
      return upToDate;
    }
    if (leaving && !own.saysLeaving) {
      own.append(redis, Entry.Kind.LEAVING, new byte[0]);
      own.saysLeaving = true;
      if (own.inDoubt) {
        return false;
      }
      left.countDown();
    } else if (System.nanoTime() - own.writtenAt > HEARTBEAT_NANOS) {
      own.append(redis, Entry.Kind.CHANGES, new byte[0]);
    }
    changes.await(CHECK_MILLIS);
    return true;
  }

  private Log startLog(RedisClusterCommands<String, byte[]> redis) throws GeneralSecurityException {
    Log earlier = current;
    if (earlier != null) {
      earlier.inDoubt = true;
      redis.unlink(earlier.name);
    }
    removeLeftovers(redis);
    changes.clear();
    var started = new Log(random.nextLong());
    current = started;
    // The log comes first, or another proxy would take the card for a leftover.
    started.append(redis, Entry.Kind.CHANGES, new byte[0]);
    started.announce(redis);
    rewrites.increment();
    return started;
  }

  /** Removes the log of this proxy's last run, and the cards of proxies that are long gone. */
  private void removeLeftovers(RedisClusterCommands<String, byte[]> redis) {
    for (Map.Entry<String, byte[]> listed : redis.hgetall(names.cards()).entrySet()) {
      Card card = read(listed.getValue());
      if (card == null) {
        // Perhaps a later release's.
        continue;
      }
      if (listed.getKey().equals(keys.seat.id())) {
        redis.unlink(names.log(card.log()));
      } else if (redis.exists(names.log(card.log())) == 0) {
        redis.hdel(names.cards(), listed.getKey());
      }
    }
  }

  private @Nullable Card read(byte[] signed) {
    try {
      return Card.open(signed, keys.authority, clock.instant());
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      return null;
    }
  }

  /** The card must show the new certificate before the old one ends. */
  private boolean takeRenewedBundle() {
    try {
      Bundle renewed = bundleFile.hasChanged() ? Bundle.read(bundleFile.path()) : null;
      if (renewed == null || !renewed.secret().isSameAs(bundle.secret())) {
        return false;
      }
      bundle = renewed;
      return true;
    } catch (IOException e) {
      // The credential client reads the same file, and says what is wrong with it.
      return false;
    }
  }

  private final class Log {
    private final long id;
    private final String name;
    private final byte[] card;
    // The addresses that it does not have yet, until it is complete.
    private @Nullable Iterator<String> backlog = bindings.addresses();
    private long entries;
    private long records;
    private long writtenAt;
    private long checkedAt = System.nanoTime();
    private boolean announced;
    private boolean saysLeaving;
    private boolean inDoubt;

    Log(long id) throws GeneralSecurityException {
      this.id = id;
      this.name = names.log(id);
      this.card = keys.card(id, bundle.certificate()).signedWith(bundle);
    }

    boolean isGood(RedisClusterCommands<String, byte[]> redis) {
      if (inDoubt || !announced || changes.hasOverflowed() || isMostlyOutOfDate()) {
        return false;
      }
      if (System.nanoTime() - checkedAt < MILLISECONDS.toNanos(CHECK_MILLIS)) {
        return true;
      }
      boolean intact = redis.xlen(name) == entries;
      byte[] listed = redis.hget(names.cards(), keys.seat.id());
      if (listed != null && !Arrays.equals(listed, card) && !intact) {
        warnOfRival(listed);
      }
      if (!intact || takeRenewedBundle()) {
        return false;
      }
      if (!Arrays.equals(listed, card)) {
        announce(redis);
      }
      redis.expire(name, SharedBindings.MAX_LIFETIME);
      checkedAt = System.nanoTime();
      return true;
    }

    /** A proxy that starts must read it all. */
    private boolean isMostlyOutOfDate() {
      long live = bindings.ownCount();
      return backlog == null
          && (entries > Math.max(MIN_ENTRIES_TO_COMPACT, live / BINDINGS_PER_ENTRY)
              || records > Math.max(MIN_RECORDS_TO_COMPACT, 2 * live + bindings.copyCount()));
    }

    private void warnOfRival(byte[] listed) {
      Card other = read(listed);
      if (other != null && !other.name().equals(bundle.proxyName()) && !warnedOfRival) {
        warnedOfRival = true;
        log.warn(
            "The proxy {} also claims {} in the cluster. Give each its own with --cluster-listen.",
            other.name(),
            keys.seat.id());
      }
    }

    void announce(RedisClusterCommands<String, byte[]> redis) {
      redis.expire(name, SharedBindings.MAX_LIFETIME);
      redis.hset(names.cards(), keys.seat.id(), card);
      announced = true;
    }

    /** Changes go first, so that they do not wait for a long backlog. */
    void appendRecords(RedisClusterCommands<String, byte[]> redis) {
      var out = new Output();
      Entry.Kind kind = Entry.Kind.CHANGES;
      while (out.size() < ENTRY_BYTES) {
        String address = changes.poll();
        if (address == null && backlog != null && backlog.hasNext()) {
          address = backlog.next();
        }
        if (address == null) {
          kind = backlog == null ? kind : Entry.Kind.COMPLETE;
          backlog = null;
          break;
        }
        bindings.write(address, out);
        records++;
      }
      append(redis, kind, out.toByteArray());
    }

    void append(RedisClusterCommands<String, byte[]> redis, Entry.Kind kind, byte[] content) {
      String place = Entry.idAt(++entries);
      byte[] signed = new Entry(kind, clock.millis(), content).signed(id, place, keys.logKey);
      // If this fails, nobody knows whether the store has the entry.
      inDoubt = true;
      XAddArgs where = new XAddArgs().id(place).nomkstream(entries > 1);
      inDoubt = redis.xadd(name, where, Map.of(Entry.FIELD, signed)) == null;
      writtenAt = System.nanoTime();
    }
  }
}
