package dev.proxychain.client.internal.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.client.CapturedLog;
import dev.proxychain.client.Samples;
import dev.proxychain.client.internal.binary.Checksummed;
import dev.proxychain.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleTest {
  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void copyFixture() throws IOException {
    file = Samples.copyFixture("east-1.bundle", folder);
  }

  @Test
  void readsVersion1() throws IOException {
    Bundle bundle = Bundle.read(file);

    assertThat(bundle).hasToString("Bundle[east of example.com]");
    assertThat(bundle.key().getAlgorithm()).isEqualTo("EC");
    assertThat(HexFormat.of().formatHex(bundle.deriveKey("tokens")))
        .isEqualTo("f81806c5a192b3e2795ca626c7bda60e1d7bdfddda1fe97e662119b2113b05dc");
    assertThat(bundle.deriveKey("other")).isNotEqualTo(bundle.deriveKey("tokens"));
  }

  @Test
  void writesWhatItReadForItsOwnerAlone() throws IOException {
    Path copy = folder.resolve("copy");
    Bundle.read(file).write(copy);

    assertThat(copy).hasSameTextualContentAs(file);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)))
        .isEqualTo("rw-------");
  }

  @Test
  void survivesAnEditor() throws IOException {
    Files.writeString(file, "\uFEFF# east\n" + Files.readString(file).replace("\n", "\r\n  "));

    assertThat(Bundle.read(file).proxyName()).isEqualTo("east");
  }

  @Test
  void refusesEachBadFileWithItsReason() throws IOException {
    String text = Files.readString(file);
    String newer = Base64.getEncoder().encodeToString(Checksummed.seal(new byte[] {2}));

    assertRefused("", "is not a proxy's bundle");
    assertRefused(text.substring(0, 300), "is truncated");
    assertRefused(text.substring(0, 300) + text.substring(304), "is damaged");
    assertRefused(text.replaceAll("(?s)-\n.*\n-", "-\n" + newer + "\n-"), "format version 2");
    assertThatThrownBy(() -> Bundle.read(folder.resolve("none"))).hasMessageContaining("not exist");
    assertThatThrownBy(() -> Bundle.read(folder)).hasMessageContaining("is a folder");
  }

  private void assertRefused(String content, String reason) throws IOException {
    Files.writeString(file, content);
    assertThatThrownBy(() -> Bundle.read(file)).hasMessageContainingAll(file.toString(), reason);
  }

  @Test
  void keepsTheBundleInUseWhenItsReplacementIsNoRenewal() throws IOException {
    var watched = new WatchedBundle(file, Clock.systemUTC());
    Bundle first = watched.current();

    Files.writeString(file, "half written");
    watched.check();
    ProxySecret other = Samples.OTHER_SECRET;
    new Bundle(first.realm(), first.key(), first.certificate(), first.authority(), other)
        .write(file);
    watched.check();
    assertThat(watched.current()).isSameAs(first);

    first.write(file);
    watched.check();
    assertThat(watched.current()).isNotSameAs(first);
  }

  @Test
  void warnsOnceADayInTheCertificatesLastMonth() throws IOException {
    Instant expiry = Bundle.read(file).certificate().getNotAfter().toInstant();
    var clock = new ManualClock(expiry.minus(Duration.ofDays(40)));
    var watched = new WatchedBundle(file, clock);

    try (var log = new CapturedLog()) {
      watched.check();
      assertThat(log.text()).doesNotContain("certificate");
      clock.advance(Duration.ofDays(20));
      watched.check();
      watched.check();
      assertThat(log.text()).containsOnlyOnce("expires at " + expiry);
      clock.advance(Duration.ofDays(21));
      watched.check();
      assertThat(log.text()).containsOnlyOnce("expired at " + expiry);
    }
  }
}
