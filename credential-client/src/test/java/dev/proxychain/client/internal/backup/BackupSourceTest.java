package dev.proxychain.client.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.client.Samples;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TestIssuer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupSourceTest {
  private final IOException outage = new IOException("no server answers");

  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private Path path;
  private BackupSource source;

  @BeforeEach
  void start() throws IOException {
    path = Samples.copyFixture("east-1.backup", folder);
    source = new BackupSource(path, Samples.SECRET, Runnable::run, clock);
  }

  @AfterEach
  void stop() {
    source.close();
  }

  private void restart() throws IOException {
    source.close();
    source = new BackupSource(path, Samples.SECRET, Runnable::run, clock);
  }

  private void replaceFile(long cursor, int daysLater) throws IOException {
    Instant created = Samples.TERMS.created().plus(Duration.ofDays(daysLater));
    Samples.backup(path, new BackupTerms(created, cursor, Samples.BACKUP_LEASE), "alice", "bob");
    source.check();
  }

  private List<String> served() {
    return Stream.of("alice", "bob", "nobody")
        .filter(name -> !source.fetch(name, null, outage).isCompletedExceptionally())
        .toList();
  }

  @Test
  void remembersARevocationAcrossRestarts() throws IOException {
    assertThat(source.cursor()).isEqualTo(10);
    assertThat(served()).containsExactly("alice", "bob");

    source.revoke(11, List.of("alice"));
    assertThat(served()).containsExactly("bob");
    restart();

    assertThat(served()).containsExactly("bob");
    assertThat(source.cursor()).isEqualTo(11);
  }

  @Test
  void readsVersion1OfTheRevocations() throws IOException {
    Samples.copyFixture("east-1.backup.revoked", folder);
    restart();

    assertThat(served()).containsExactly("bob");
  }

  @Test
  void newFileOutranksOnlyTheRevocationsBeforeIt() throws IOException {
    source.revoke(11, List.of("alice"));
    source.revoke(13, List.of("bob"));

    replaceFile(12, 1);

    assertThat(served()).containsExactly("alice");
  }

  @Test
  void olderFileCannotBringBackWhatWasRevoked() throws IOException {
    source.revoke(11, List.of("alice"));
    replaceFile(12, 1);
    Samples.copyFixture("east-1.backup", folder);
    restart();

    assertThat(served()).isEmpty();
    assertThat(source.lease()).isNull();
  }

  @Test
  void revokingEveryoneVoidsTheFileAlsoIfTheLogWentBack() throws IOException {
    source.revokeAll(3);
    restart();
    assertThat(served()).isEmpty();

    replaceFile(4, 1);
    assertThat(served()).containsExactly("alice", "bob");
  }

  @Test
  void fileFromBeforeARestoreIsVoidAlsoIfItArrivesAfterwards() throws IOException {
    source.revoke(13, List.of("alice"));
    clock.advance(Duration.ofDays(2));
    source.revokeAll(10);

    replaceFile(12, 1);
    assertThat(served()).isEmpty();
    restart();
    assertThat(served()).isEmpty();

    replaceFile(10, 3);
    assertThat(served()).containsExactly("alice", "bob");
  }

  @Test
  void fileFromAfterAnImportServesAlsoIfItWasMadeBeforeTheNews() throws IOException {
    clock.advance(Duration.ofDays(2));
    source.revokeAll(11);

    replaceFile(11, 1);

    assertThat(served()).containsExactly("alice", "bob");
  }

  @Test
  void revocationThatACrashLostIsHeardAgainButNotInAnOutage() throws IOException {
    List<Runnable> neverRun = new ArrayList<>();
    try (var crashing = new BackupSource(path, Samples.SECRET, neverRun::add, clock)) {
      crashing.revoke(11, List.of("alice"));
    }
    restart();

    assertThat(source.cursor()).isEqualTo(10);
    assertThat(served()).containsExactly("alice", "bob");
  }

  @Test
  void revokedProxyUsesNoFileMadeBefore() throws IOException {
    clock.advance(Duration.ofDays(2));
    source.revokeProxy();
    replaceFile(20, 1);
    restart();

    assertThat(served()).isEmpty();
  }

  @Test
  void tooManyRevocationsVoidTheFile() {
    source.revoke(
        11, IntStream.rangeClosed(0, Revocations.MAX_NAMES).mapToObj(n -> "user" + n).toList());

    assertThat(served()).isEmpty();
  }

  @Test
  void expiredFileServesNobody() {
    clock.advance(
        Duration.between(clock.instant(), Instant.ofEpochSecond(Samples.BACKUP_LEASE.expiry())));

    assertThat(served()).isEmpty();
  }

  @Test
  void damagedRevocationsAreNotTakenForNone() throws IOException {
    Files.write(folder.resolve("east-1.backup.revoked"), new byte[40]);

    assertThatThrownBy(this::restart).hasMessageContainingAll(".revoked", "is damaged");
  }

  @Test
  void revocationThatCannotBeSavedCountsAndIsSavedLater() throws IOException {
    Path list = folder.resolve("east-1.backup.revoked");
    Files.delete(list);
    Files.createDirectory(list);
    source.revoke(11, List.of("alice"));
    assertThat(served()).containsExactly("bob");

    Files.delete(list);
    source.check();
    restart();

    assertThat(served()).containsExactly("bob");
  }

  @Test
  void doesNotTakeThePlaceOfANewerRevision() {
    CachedAccount newer = new TestIssuer().cache().load(Samples.grant("alice", 2, Samples.LEASE));

    assertThat(source.fetch("alice", newer, outage)).isCompletedExceptionally();
  }
}
