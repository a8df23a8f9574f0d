package dev.proxychain.server.internal.serve;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.internal.directory.ChangedRows;
import dev.proxychain.server.internal.home.Home;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Polls the change log's end, and reads new entries once for all the proxies that need them. */
final class LogWatcher {
  static final Duration INTERVAL = Duration.ofMillis(200);

  private static final Logger log = LoggerFactory.getLogger(LogWatcher.class);
  private static final Duration MAX_SILENCE = Duration.ofSeconds(5);

  /** Entries of the log, in order, and the rows that they name. */
  record Batch(List<Change> changes, ChangedRows rows) {}

  private record Span(long cursor, long head) {}

  private final Home home;
  private final Cache<Span, Batch> recent =
      Caffeine.newBuilder().maximumSize(64).expireAfterWrite(Duration.ofSeconds(1)).build();
  private volatile long head;
  private volatile long lastReadNanos;
  private volatile @Nullable String problem;

  LogWatcher(Home home) {
    this.home = home;
    head = home.changes().head();
    lastReadNanos = System.nanoTime();
  }

  /** Reads the log's end, and returns whether it has moved. */
  boolean poll() {
    long before = head;
    try {
      head = home.changes().head();
      lastReadNanos = System.nanoTime();
      if (problem != null) {
        problem = null;
        log.info("The database answers again");
      }
    } catch (DatabaseFailure e) {
      if (problem == null) {
        log.error(e.getMessage());
      }
      problem = e.getMessage();
    }
    return head != before;
  }

  long head() {
    return head;
  }

  /** Returns why this server may have missed a revocation, if it may have. Does not block. */
  Optional<String> whyStale() {
    return System.nanoTime() - lastReadNanos < MAX_SILENCE.toNanos()
        ? Optional.empty()
        : Optional.of(Objects.requireNonNullElse(problem, "The database does not answer."));
  }

  /** Like {@link #read}, but may stop at {@code head}, which {@link #head()} has returned. */
  Batch readShared(long cursor, long head) {
    return recent.get(new Span(cursor, head), span -> read(cursor));
  }

  /** Returns the next changes. If the log lacks the cursor, anything may have changed. */
  Batch read(long cursor) {
    List<Change> changes =
        home.changes()
            .after(cursor, Wire.MAX_BATCH)
            .orElseGet(
                () -> List.of(new Change(home.changes().head(), Change.Kind.EVERYTHING, "")));
    return new Batch(changes, new ChangedRows(home, changes));
  }
}
