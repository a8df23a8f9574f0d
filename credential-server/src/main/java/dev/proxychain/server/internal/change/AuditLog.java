package dev.proxychain.server.internal.change;

import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who changed what, and when. Entries commit with their change, and are never removed. */
public final class AuditLog {
  /**
   * One admin change. It holds no secret.
   *
   * @param realm empty if it is of no single realm
   */
  public record Entry(
      long id, Instant time, String actor, String action, String subject, String realm) {}

  private final Database database;

  public AuditLog(Database database) {
    this.database = database;
  }

  static void append(Edit edit, Instant time, String actor) {
    edit.sql()
        .update(
            "INSERT INTO pc_audit (made_at, actor, action, subject, realm) VALUES (?, ?, ?, ?, ?)",
            time.getEpochSecond(),
            actor,
            edit.action(),
            edit.subject(),
            edit.realm());
  }

  /** Returns who runs this process. */
  public static String systemUser() {
    String user = System.getProperty("user.name", "unknown");
    String behind = System.getenv("SUDO_USER");
    return behind == null ? user : behind + " as " + user;
  }

  /** Returns the id of the last entry. */
  public static long lastId(Sql sql) {
    return sql.number("SELECT MAX(id) FROM pc_audit");
  }

  /**
   * Returns the next entries from a time on, oldest first.
   *
   * @param realm null for all entries
   * @param search a part of the actor, the action or the subject; empty for any
   */
  public List<Entry> page(
      @Nullable String realm, Instant since, String search, long afterId, int limit) {
    var query =
        new StringBuilder(
            "SELECT id, made_at, actor, action, subject, realm FROM pc_audit WHERE id > ? AND made_at >= ?");
    List<Object> values = new ArrayList<>(List.of(afterId, since.getEpochSecond()));
    if (!search.isEmpty()) {
      query.append(" AND (actor%1$s OR action%1$s OR subject%1$s)".formatted(Sql.LIKE));
      values.addAll(Collections.nCopies(3, Sql.containing(search)));
    }
    if (realm != null) {
      query.append(" AND realm = ?");
      values.add(realm);
    }
    query.append(realm != null ? " ORDER BY realm, id LIMIT ?" : " ORDER BY id LIMIT ?");
    values.add(limit);
    return database.read(sql -> sql.list(query.toString(), AuditLog::read, values.toArray()));
  }

  private static Entry read(ResultSet row) throws SQLException {
    return new Entry(
        row.getLong(1),
        Instant.ofEpochSecond(row.getLong(2)),
        row.getString(3),
        row.getString(4),
        row.getString(5),
        row.getString(6));
  }
}
