package dev.proxychain.client.internal.bundle;

import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.client.internal.file.WatchedFile;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bundle at a path, which may be renewed there, and the TLS settings that it gives. */
public final class WatchedBundle {
  private static final Logger LOG = LoggerFactory.getLogger(WatchedBundle.class);
  private static final Duration WARNING_PERIOD = Duration.ofDays(30);

  private final WatchedFile file;
  private final Clock clock;
  private volatile Bundle bundle;
  private volatile SslContext tls;
  private long warnedDaysLeft = Long.MAX_VALUE;

  public WatchedBundle(Path path, Clock clock) throws IOException {
    this.file = new WatchedFile(path);
    this.clock = clock;
    this.bundle = Bundle.read(path);
    this.tls = tlsOf(bundle);
  }

  private static SslContext tlsOf(Bundle bundle) throws SSLException {
    return SslContextBuilder.forClient()
        .sslProvider(SslProvider.JDK)
        .protocols("TLSv1.3")
        .keyManager(bundle.key(), bundle.certificate())
        .trustManager(bundle.authority())
        .endpointIdentificationAlgorithm("HTTPS")
        .build();
  }

  public Bundle current() {
    return bundle;
  }

  public SslContext tls() {
    return tls;
  }

  public Instant expiry() {
    Bundle now = bundle;
    return Collections.min(
        List.of(
            now.certificate().getNotAfter().toInstant(),
            now.authority().getNotAfter().toInstant()));
  }

  /** Picks up a renewed bundle, and warns of its end. It blocks; call it from one thread. */
  public void check() {
    if (file.hasChanged()) {
      try {
        renew(Bundle.read(file.path()));
      } catch (IOException e) {
        LOG.error("{}. The bundle read earlier stays in use.", e.getMessage());
      }
    }
    warnDaily();
  }

  private void renew(Bundle renewed) throws IOException {
    if (!renewed.realm().equals(bundle.realm())
        || !renewed.proxyName().equals(bundle.proxyName())
        || !renewed.secret().isSameAs(bundle.secret())) {
      throw new UnusableFileException(
          "bundle", file.path(), "is not a renewal of this proxy's; restart to use it");
    }
    tls = tlsOf(renewed);
    bundle = renewed;
    LOG.info("The next connection uses the renewed bundle, which is valid until {}", expiry());
  }

  private void warnDaily() {
    long secondsLeft = Duration.between(clock.instant(), expiry()).toSeconds();
    long daysLeft = Math.floorDiv(secondsLeft, Duration.ofDays(1).toSeconds());
    if (daysLeft < WARNING_PERIOD.toDays() && daysLeft != warnedDaysLeft) {
      LOG.warn(
          "The certificate in {} {} at {}; put a renewed bundle at that path",
          file.path(),
          daysLeft < 0 ? "expired" : "expires",
          expiry());
    }
    warnedDaysLeft = daysLeft;
  }
}
