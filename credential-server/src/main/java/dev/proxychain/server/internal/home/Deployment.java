package dev.proxychain.server.internal.home;

import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.change.ChangeLog;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.internal.realm.Realms;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.util.Optional;

/** The row that ties a database to its realm, its master key and a version of the schema. */
final class Deployment {
  /** Each migration after the first also sets this number in the row. */
  private static final int SCHEMA_VERSION = 3;

  private record Row(int schemaVersion, String realm, ByteBuffer keyCheck) {}

  private Deployment() {}

  static void create(Database database, HomeFiles files, Clock clock) {
    if (read(database).isPresent()) {
      throw new Failure(
          "That database already holds a deployment. To add a server to it, use 'server add' and"
              + " 'init --join'.");
    }
    database.migrate();
    new ChangeLog(database, clock)
        .edit(
            edit -> {
              edit.sql()
                  .update(
                      "INSERT INTO pc_deployment (id, schema_version, realm, key_check)"
                          + " VALUES (1, ?, ?, ?)",
                      SCHEMA_VERSION,
                      files.realm(),
                      keyCheck(files));
              Realms.createDefault(edit, files.realm());
              edit.announce(Change.Kind.START, "");
              edit.audit("init", files.realm());
            });
  }

  /** Checks that the database is this home's, and brings an older schema up to date. */
  static void attach(Database database, HomeFiles files) {
    Row row =
        read(database)
            .orElseThrow(
                () -> new Failure("The database holds no deployment. Restore it from a backup."));
    if (row.schemaVersion() > SCHEMA_VERSION) {
      throw new Failure(
          "The database has schema %d, and this server reads %d. Upgrade it."
              .formatted(row.schemaVersion(), SCHEMA_VERSION));
    }
    if (!row.realm().equals(files.realm())
        || !row.keyCheck().equals(ByteBuffer.wrap(keyCheck(files)))) {
      throw new Failure(
          "This home's realm or master key is not that of its database. Restore the two from the"
              + " same deployment.");
    }
    // Flyway takes longer to find nothing to do than most commands take to run.
    if (row.schemaVersion() < SCHEMA_VERSION) {
      database.migrate();
    }
  }

  private static Optional<Row> read(Database database) {
    try {
      return database.read(
          sql ->
              sql.first(
                  "SELECT schema_version, realm, key_check FROM pc_deployment",
                  row ->
                      new Row(row.getInt(1), row.getString(2), ByteBuffer.wrap(row.getBytes(3)))));
    } catch (DatabaseFailure e) {
      if (e.isMissingTable()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static byte[] keyCheck(HomeFiles files) {
    return files.key().derive(Fields.of("key check"));
  }
}
