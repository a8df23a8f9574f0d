package dev.proxychain.server.internal.home;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.internal.credential.Grant;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.Outcome;
import dev.proxychain.server.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A home on H2 whose files are damaged, or are as a killed process left them. */
class RecoveryTest extends HomeFixture {
  private static final String H2 = "db/accounts.mv.db";
  private static final String JOURNAL = "db/journal";

  private Path live;
  private Path earlier;
  private String acknowledged;

  private enum Damage {
    END_CUT,
    HALF_CUT,
    EMPTIED,
    DELETED,
    OLDER_COPY,
    HEADER_ZEROED,
    ROW_ALTERED
  }

  @BeforeEach
  void makeChanges() {
    live = folder.resolve("home");
    server.addUsers("edge", names(300));
    earlier = copyAsKilled("earlier");
    server.admin().users().addAlias(TestServer.REALM, "user7", "tel:+15550100");
    server.admin().users().remove(TestServer.REALM, "user8", null);
    server.setEnabled("alice", false);
    acknowledged = contentsOf(live);
  }

  private Outcome run(Path home, String... args) {
    return Outcome.of(home, clock, "secret", args);
  }

  private String contentsOf(Path home) {
    return run(home, "user", "list").done()
        + run(home, "proxy", "list").done()
        + run(home, "audit").done();
  }

  /** A process that is killed leaves its files as they are at that moment. */
  private Path copyAsKilled(String name) {
    Path copy = folder.resolve(name);
    try (Stream<Path> files = Files.walk(live)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(live.relativize(file).toString()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return copy;
  }

  private static void cut(Path file, long bytes) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE)) {
      channel.truncate(channel.size() - bytes);
    }
  }

  private static void alterAlias(Path file) throws IOException {
    String bytes = Files.readString(file, ISO_8859_1);
    assertThat(bytes.contains("+15550100")).isTrue();
    Files.writeString(file, bytes.replace("+15550100", "+15550199"), ISO_8859_1);
  }

  private void inflict(Damage damage, Path file) throws IOException {
    switch (damage) {
      case END_CUT -> cut(file, 16 << 10);
      case HALF_CUT -> cut(file, Files.size(file) / 2);
      case EMPTIED -> cut(file, Files.size(file));
      case DELETED -> Files.delete(file);
      case OLDER_COPY -> Files.copy(earlier.resolve(H2), file, REPLACE_EXISTING);
      case HEADER_ZEROED -> Files.write(file, new byte[8192], WRITE);
      case ROW_ALTERED -> alterAlias(file);
    }
  }

  private static List<Path> keptIn(Path home) throws IOException {
    if (Files.notExists(home.resolve("db/kept"))) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(home.resolve("db/kept"))) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @EnumSource
  void damagedFileIsRebuiltAndKept(Damage damage) throws IOException {
    Path killed = copyAsKilled("killed");
    server.close();

    for (Path home : List.of(live, killed)) {
      inflict(damage, home.resolve(H2));
      byte[] damaged =
          damage == Damage.DELETED ? new byte[0] : Files.readAllBytes(home.resolve(H2));

      assertThat(contentsOf(home)).isEqualTo(acknowledged);
      assertThat(keptIn(home)).hasSize(damaged.length == 0 ? 0 : 1);
      for (Path kept : keptIn(home)) {
        assertThat(kept).hasBinaryContent(damaged);
      }
      run(home, "user", "add", "late", "--password-stdin").done();
    }
  }

  @Test
  void fileOfAnIdleServerThatWasKilledIsUsedAsItIs() throws IOException {
    // Closing frees dead chunks of many sizes, and later ones are written into the gaps.
    for (int count = 10; count < 300; count += 40) {
      server.addUsers("before" + count, names(count));
      server.addUser("between" + count);
    }
    server.close();
    TestServer reopened = closeLater(new TestServer(live, clock));
    for (int change = 0; change < 12; change++) {
      reopened.addUsers("after" + change, names(1 + change * 77 % 300));
      Path killed = copyAsKilled("killed" + change);

      assertThat(run(killed, "user", "list").done()).isEqualTo(run(live, "user", "list").done());
      assertThat(keptIn(killed)).isEmpty();
    }
  }

  @Test
  void killDuringAnImportKeepsTheChangesBesideItAndNoneOfItsOwn() throws IOException {
    accounts.upsert(
        "a test",
        (stored, given) -> given,
        bulk -> {
          names(200).forEach(name -> bulk.put(TestServer.user("new-" + name)));
          bulk.flush();
          server.addUser("beside");
          acknowledged = contentsOf(live);
          copyAsKilled("killed");
        });

    assertThat(acknowledged).contains("beside").doesNotContain("new-user");
    assertThat(contentsOf(folder.resolve("killed"))).isEqualTo(acknowledged);
    assertThat(keptIn(folder.resolve("killed"))).singleElement().asString().contains("unfinished");
  }

  @Test
  void rebuiltAccountsKeepTheirIdsAndSecretsDespiteARollback() throws IOException {
    assertThatThrownBy(
            () ->
                accounts.upsert(
                    "a test",
                    (stored, given) -> given,
                    bulk -> {
                      bulk.put(TestServer.user("undone"));
                      bulk.flush();
                      throw new Failure("a bad row");
                    }))
        .hasMessage("a bad row");
    server.addUser("bob");
    long id = accounts.find(List.of("bob")).get("bob").id();
    server.close();
    Files.delete(live.resolve(H2));

    var rebuilt = closeLater(new TestServer(live, clock)).home().accounts();

    assertThat(rebuilt.find(List.of("bob", "undone")).values())
        .singleElement()
        .returns(id, StoredAccount::id)
        .returns(TestServer.user("bob"), StoredAccount::user);
  }

  @Test
  void runningServerChecksItsFileAgainAfterH2HasClosedIt() throws Exception {
    home.database()
        .read(
            sql -> {
              sql.update("SHUTDOWN IMMEDIATELY");
              return sql;
            });
    inflict(Damage.OLDER_COPY, live.resolve(H2));

    assertThat(ready(edge).fetch("alice").revision()).isEqualTo(Grant.NO_ACCOUNT);
    assertThat(contentsOf(live)).isEqualTo(acknowledged);
  }

  @Test
  void fileThatIsDamagedWhileItIsOpenIsRebuilt() throws IOException {
    server.close();
    var reopened = closeLater(new TestServer(live, clock)).home().accounts();
    inflict(Damage.HALF_CUT, live.resolve(H2));

    assertThatThrownBy(() -> reopened.page(null, 0, 1000))
        .isInstanceOf(DatabaseFailure.class)
        .hasMessageContaining("is damaged");

    assertThat(reopened.page(null, 0, 1000)).hasSize(300);
    assertThat(keptIn(live)).singleElement().asString().endsWith("-accounts.mv.db");
    assertThat(contentsOf(live)).isEqualTo(acknowledged);
  }

  @Test
  void damagedJournalIsWrittenAnewFromTheFile() throws IOException {
    server.close();
    alterAlias(live.resolve(JOURNAL));
    assertThat(contentsOf(live)).isEqualTo(acknowledged);
    cut(live.resolve(JOURNAL), 100);
    assertThat(contentsOf(live)).isEqualTo(acknowledged);

    Files.delete(live.resolve(H2));

    assertThat(contentsOf(live)).isEqualTo(acknowledged);
    assertThat(keptIn(live)).hasSize(2);
  }

  @Test
  void whatCannotBeRecoveredIsRefusedUntilItIsAccepted() throws IOException {
    String older = contentsOf(earlier);
    run(live, "database", "accept").failed(1, "in use");
    server.close();
    inflict(Damage.OLDER_COPY, live.resolve(H2));
    cut(live.resolve(JOURNAL), 100);
    byte[] file = Files.readAllBytes(live.resolve(H2));

    run(live, "user", "list").failed(1, "and the journal is damaged");
    run(live, "serve", "--listen=127.0.0.1:0").failed(1, "may lack acknowledged changes");
    Files.write(live.resolve(JOURNAL), new byte[0]);
    run(live, "user", "list").failed(1, "the journal has a damaged header");
    Files.delete(live.resolve(JOURNAL));
    run(live, "user", "list").failed(1, "the journal is missing");
    assertThat(live.resolve(H2)).hasBinaryContent(file);

    run(live, "database", "accept").done();
    assertThat(contentsOf(live)).startsWith(older).contains("\tdatabase accept");
    assertThat(keptIn(live).get(0)).hasBinaryContent(file);
  }

  @Test
  void olderJournalDoesNotTakeTheFileBack() throws IOException {
    server.close();
    Files.copy(earlier.resolve(JOURNAL), live.resolve(JOURNAL), REPLACE_EXISTING);

    run(live, "user", "list").failed(1, "the journal is older");
    run(live, "database", "accept").done();

    assertThat(contentsOf(live)).startsWith(acknowledged);
  }

  @Test
  void restoredBackupIsTheNewTruthAndTheEarlierJournalIsKept() throws IOException {
    Path zip = folder.resolve("backup.zip");
    run(live, "database", "backup", "--out=" + zip).done();
    server.addUser("late");
    server.close();
    byte[] journal = Files.readAllBytes(live.resolve(JOURNAL));
    try (var in = new ZipInputStream(Files.newInputStream(zip))) {
      Files.copy(in, live.resolve("db").resolve(in.getNextEntry().getName()), REPLACE_EXISTING);
    }
    try (Stream<Path> files = Files.list(live.resolve("db"))) {
      for (Path file : files.toList()) {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      }
    }

    assertThat(contentsOf(live)).isEqualTo(acknowledged);
    assertThat(Files.getPosixFilePermissions(live.resolve("db/tmp"))).hasSize(3);
    assertThat(keptIn(live))
        .anySatisfy(kept -> assertThat(Files.readAllBytes(kept)).isEqualTo(journal));

    // From now on it is protected like any other file.
    run(live, "user", "remove", "user9").done();
    String later = contentsOf(live);
    inflict(Damage.HALF_CUT, live.resolve(H2));
    assertThat(contentsOf(live)).isEqualTo(later);
  }

  @Test
  void onlyTheLastThreeFilesAreKeptAndAllArePrivate() throws IOException {
    server.close();
    for (int round = 0; round < 4; round++) {
      Files.writeString(live.resolve(H2), "damaged " + round);
      run(live, "user", "list").done();
    }

    assertThat(keptIn(live))
        .map(Files::readString)
        .containsExactly("damaged 1", "damaged 2", "damaged 3");
    try (Stream<Path> files = Files.walk(live.resolve("db"))) {
      for (Path file : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .as("%s", file)
            .endsWith("------");
      }
    }
  }
}
