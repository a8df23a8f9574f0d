package dev.proxychain.server.internal.change;

import dev.proxychain.internal.credential.Revisions;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Commits admin changes, and lists them in the order of their commits.
 *
 * <p>A transaction takes its positions under a lock that it holds until it commits, so a reader
 * that has seen one position has seen all before it. The lock is taken last, so an import of many
 * minutes holds up no other change.
 */
public final class ChangeLog {
  /** How long entries are kept: longer than backup credentials last. */
  public static final Duration RETENTION = Duration.ofDays(45);

  // Positions keep up with the clock, so a database that is restored or fails over, and has lost
  // its last entries, does not give their positions to other changes.
  private static final long POSITIONS_PER_MILLI = 1000;

  private final Database database;
  private final Clock clock;
  private final SecureRandom random = new SecureRandom();

  public ChangeLog(Database database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  /** Makes a change as the operating system's user. */
  public void edit(Consumer<Edit> work) {
    editAs(
        AuditLog.systemUser(),
        edit -> {
          work.accept(edit);
          return edit;
        });
  }

  /** Makes a change: all of it with its announcements and audit entry, or none of it. */
  public <T> T editAs(String actor, Function<Edit, T> work) {
    return database.write(
        sql -> {
          var edit = new Edit(sql, random.nextLong(1, Revisions.EPOCH_BOUND));
          T result = work.apply(edit);
          append(sql, edit.notices());
          if (!edit.action().isEmpty()) {
            AuditLog.append(edit, clock.instant(), actor);
          }
          return result;
        });
  }

  private void append(Sql sql, List<Edit.Notice> notices) {
    if (notices.isEmpty()) {
      return;
    }
    long head = sql.number("SELECT log_position FROM pc_change_head WHERE id = 1 FOR UPDATE");
    var position = new AtomicLong(Math.max(head, clock.millis() * POSITIONS_PER_MILLI));
    sql.updateEach(
        "INSERT INTO pc_changes (log_position, kind, name) VALUES (?, ?, ?)",
        notices,
        notice -> Sql.values(position.incrementAndGet(), notice.kind().name(), notice.name()));
    sql.update("UPDATE pc_change_head SET log_position = ? WHERE id = 1", position.get());
  }

  /** Returns the position of the last change. */
  public long head() {
    return database.read(sql -> sql.number("SELECT log_position FROM pc_change_head WHERE id = 1"));
  }

  /**
   * Returns the next changes after a position, or nothing if the log does not have that position:
   * it has been pruned, or was lost in a restore.
   */
  public Optional<List<Change>> after(long position, int limit) {
    List<Change> found =
        database.read(
            sql ->
                sql.list(
                    "SELECT log_position, kind, name FROM pc_changes WHERE log_position >= ?"
                        + " ORDER BY log_position LIMIT ?",
                    row ->
                        new Change(
                            row.getLong(1),
                            Change.Kind.valueOf(row.getString(2)),
                            row.getString(3)),
                    position,
                    limit + 1));
    return found.isEmpty() || found.get(0).position() != position
        ? Optional.empty()
        : Optional.of(found.subList(1, found.size()));
  }

  /** Drops old entries but the last of them, which a proxy that was up to date may still be at. */
  public void prune() {
    long cutoff = clock.instant().minus(RETENTION).toEpochMilli() * POSITIONS_PER_MILLI;
    database.write(
        sql -> {
          long kept =
              sql.number("SELECT MAX(log_position) FROM pc_changes WHERE log_position < ?", cutoff);
          sql.update("DELETE FROM pc_changes WHERE log_position < ?", kept);
          return kept;
        });
  }
}
