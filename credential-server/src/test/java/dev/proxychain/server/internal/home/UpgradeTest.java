package dev.proxychain.server.internal.home;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.server.testing.Outcome;
import dev.proxychain.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@link StoredHomes} on H2. {@link Schema1Test} has what the first one holds. */
class UpgradeTest {

  private static final String H2 = "home/db/accounts.mv.db";

  @TempDir Path folder;

  @Test
  void backupOfARelease1HomeIsRestoredOverItsLaterChanges() throws IOException {
    StoredHomes.RELEASED.unzipInto(folder);
    byte[] backup = Files.readAllBytes(folder.resolve(H2));
    run("user", "remove", "alice").done();

    Files.write(folder.resolve(H2), backup);

    assertThat(run("user", "list").done()).contains("alice\ttrue", "bob\tfalse");
  }

  @Test
  void release1FileThatIsCutShortIsRefusedAndLeftAsItIs() throws IOException {
    StoredHomes.RELEASED.unzipInto(folder);
    byte[] whole = Files.readAllBytes(folder.resolve(H2));

    for (int length : new int[] {whole.length - (16 << 10), whole.length / 2}) {
      byte[] cut = Arrays.copyOf(whole, length);
      Files.write(folder.resolve(H2), cut);
      run("user", "list").failed(1, "may lack acknowledged changes");
      assertThat(folder.resolve(H2)).hasBinaryContent(cut);
    }
  }

  @Test
  void homeWithJournal1OpensAndIsRebuiltWhole() throws IOException {
    StoredHomes.JOURNALED.unzipInto(folder);
    run("user", "enable", "bob").done();
    assertThat(folder.resolve("home/db/kept")).doesNotExist();

    Files.delete(folder.resolve(H2));

    assertThat(run("user", "list").done().lines().skip(1))
        .containsExactly("alice\ttrue\tpc,digest\t-\ttel:+15550100", "bob\ttrue\tdigest\t-\t-");
  }

  @Test
  void homeWithSchema2OpensAndIsRebuiltWhole() throws IOException {
    StoredHomes.WITH_REALMS.unzipInto(folder);
    run("user", "number", "add", "pbx", "+15550020000", "--realm=acme.example").done();
    assertThat(folder.resolve("home/db/kept")).doesNotExist();
    Files.delete(folder.resolve(H2));

    assertThat(run("realm", "list").done())
        .contains("acme.example\tfalse\tsip.acme.example\tUS\texample.com\t-\t-\n");
    assertThat(run("user", "show", "pbx", "--realm=acme.example").done())
        .contains(
            "sources\t192.0.2.10/32\n",
            "callerId\t+15550010000\n",
            "contact\tsip:192.0.2.10:5070;transport=tcp\n",
            "numbers\t+15550010000..+15550010499,+15550020000\n");
    assertThat(run("user", "list", "--all-realms", "--proxy=edge").done().lines().skip(1))
        .containsExactly("100\ttrue\tpc,digest\twest,edge\t-\tacme.example");
    assertThat(run("proxy", "list").done()).contains("\tacme.example,example.com\n");
    run("user", "add", "other", "--source=192.0.2.10").failed(1, "overlaps");
    run("realm", "add", "sip.acme.example").failed(1, "belongs to the realm acme.example");
    run("user", "disable", "pbx", "--realm=acme.example").done();
  }

  @Test
  void homeWithSchema3KeepsItsLimits() throws IOException {
    StoredHomes.WITH_LIMITS.unzipInto(folder);

    assertThat(run("user", "show", "pbx", "--realm=acme.example").done())
        .contains("maxCallsInForce\t30\ncallsPerMinuteInForce\t60\n");
  }

  private Outcome run(String... args) {
    return Outcome.of(folder.resolve("home"), new ManualClock(StoredHomes.MADE), "", args);
  }
}
