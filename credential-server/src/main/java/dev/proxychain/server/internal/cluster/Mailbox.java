package dev.proxychain.server.internal.cluster;

import dev.proxychain.server.internal.account.MasterKey;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Messages from one server to another, through their database. They are sealed, so that calls and
 * traces stay out of its logs and backups. Thread-safe, and every method blocks.
 */
public final class Mailbox {
  private static final int BATCH = 16;
  private static final Duration RETENTION = Duration.ofMinutes(1);

  private record Row(long id, long sentAt, ByteBuffer sealed) {}

  private final Database database;
  private final MasterKey key;
  private final Clock clock;

  public Mailbox(Database database, MasterKey key, Clock clock) {
    this.database = database;
    this.key = key;
    this.clock = clock;
  }

  public void send(long recipient, byte[] message) {
    long id = ThreadLocalRandom.current().nextLong();
    long now = clock.instant().getEpochSecond();
    byte[] sealed = key.sealMessage(envelope(recipient, id, now), message);
    update(
        "INSERT INTO pc_messages (recipient, id, sent_at, sealed) VALUES (?, ?, ?, ?)",
        recipient,
        id,
        now,
        sealed);
  }

  /**
   * Takes a server's messages out, and passes over those that are altered or too late to act on.
   */
  public void receive(long recipient, Consumer<byte[]> reader) {
    List<Row> rows;
    do {
      rows =
          database.read(
              sql ->
                  sql.list(
                      "SELECT id, sent_at, sealed FROM pc_messages WHERE recipient = ? LIMIT ?",
                      row ->
                          new Row(row.getLong(1), row.getLong(2), ByteBuffer.wrap(row.getBytes(3))),
                      recipient,
                      BATCH));
      if (!rows.isEmpty()) {
        update(
            "DELETE FROM pc_messages WHERE recipient = ? AND id IN " + Sql.parameters(rows.size()),
            Stream.concat(Stream.of(recipient), rows.stream().map(Row::id)).toArray());
      }
      long oldest = clock.instant().minus(ServerRecord.MAX_SILENCE).getEpochSecond();
      for (Row row : rows) {
        if (row.sentAt() >= oldest) {
          key.openMessage(envelope(recipient, row.id(), row.sentAt()), row.sealed().array())
              .ifPresent(reader);
        }
      }
    } while (rows.size() == BATCH);
  }

  /** Drops the messages of servers that have gone. */
  public void prune() {
    update(
        "DELETE FROM pc_messages WHERE sent_at < ?",
        clock.instant().minus(RETENTION).getEpochSecond());
  }

  private void update(String change, Object... values) {
    database.write(
        sql -> {
          sql.update(change, values);
          return change;
        });
  }

  private static String envelope(long recipient, long id, long sentAt) {
    return recipient + " " + id + " " + sentAt;
  }
}
