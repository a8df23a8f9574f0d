package dev.proxychain.identity.internal.trust;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.internal.fetch.Download;
import dev.proxychain.identity.internal.fetch.Repository;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.ManualClock;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheControlTest {
  @ParameterizedTest
  @CsvSource({"PT0S, P1D", "PT1H, P1D", "P3D, P3D", "P300D, P7D"})
  void itCountsFromOneDayToSeven(Duration maxAge, Duration kept) {
    var clock = new ManualClock();
    var domain = new TestDomain("example.com", clock);
    var fetches = new AtomicInteger();
    var repository =
        new Repository(url -> new CompletableFuture<>()) {
          @Override
          public CompletableFuture<Download> shakenChain(URI url) {
            fetches.incrementAndGet();
            return completedFuture(new Download(domain.ec.chainPem().getBytes(UTF_8), maxAge));
          }
        };
    var settings = new TrustSettings();
    settings.anchors.addAll(domain.root.chain());
    settings.administrator.addAll(TestAuthority.root("STI-PA", clock.instant()).chain());
    var inline = new Workers("test", Runnable::run);
    try (var signers =
        new Signers(settings, repository, Signatures.defaultProviders(), inline, clock)) {
      for (Duration wait : new Duration[] {Duration.ZERO, kept.multipliedBy(89).dividedBy(100)}) {
        clock.advance(wait);
        signers.get("https://certs.invalid/a").join();
      }
      assertThat(fetches).hasValue(1);
      clock.advance(kept.dividedBy(100));
      signers.get("https://certs.invalid/a").join();
      assertThat(fetches).hasValue(2);
    }
  }
}
