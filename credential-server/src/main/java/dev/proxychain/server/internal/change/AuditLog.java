package dev.proxychain.server.internal.change;

import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Who changed what, and when. Entries commit with their change, and are never removed. */
public final class AuditLog {
  /** One admin change. It holds no secret. */
  public record Entry(long id, Instant time, String actor, String action, String subject) {}

  private static final int PAGE = 1000;

  private final Database database;

  public AuditLog(Database database) {
    this.database = database;
  }

  static void append(Sql sql, Instant time, String action, String subject) {
    sql.update(
        "INSERT INTO pc_audit (made_at, actor, action, subject) VALUES (?, ?, ?, ?)",
        time.getEpochSecond(),
        actor(),
        action,
        subject);
  }

  private static String actor() {
    String user = System.getProperty("user.name", "unknown");
    String behind = System.getenv("SUDO_USER");
    return behind == null ? user : behind + " as " + user;
  }

  /** Visits the entries from a time on, oldest first. */
  public void forEach(Instant since, Consumer<Entry> visitor) {
    for (List<Entry> page = page(since, 0);
        !page.isEmpty();
        page = page(since, page.get(page.size() - 1).id())) {
      page.forEach(visitor);
    }
  }

  private List<Entry> page(Instant since, long afterId) {
    return database.read(
        sql ->
            sql.list(
                "SELECT id, made_at, actor, action, subject FROM pc_audit"
                    + " WHERE id > ? AND made_at >= ? ORDER BY id LIMIT ?",
                row ->
                    new Entry(
                        row.getLong(1),
                        Instant.ofEpochSecond(row.getLong(2)),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5)),
                afterId,
                since.getEpochSecond(),
                PAGE));
  }
}
