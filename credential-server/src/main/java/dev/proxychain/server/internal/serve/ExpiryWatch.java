package dev.proxychain.server.internal.serve;

import dev.proxychain.internal.table.RateLimit;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.pki.Certificates;
import dev.proxychain.server.internal.proxy.ProxyRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns once a day of each certificate that will soon expire, and has gauges to alert on. */
final class ExpiryWatch {
  private static final Logger log = LoggerFactory.getLogger(ExpiryWatch.class);

  private final Home home;
  private final ServerTls tls;
  private final RateLimit<String> warned =
      new RateLimit<>(1, Duration.ofDays(1), Connections.MAX_PROXIES);
  private volatile Optional<Instant> firstOfProxies = Optional.empty();
  private volatile Supplier<Optional<Instant>> adminApi = Optional::empty;

  ExpiryWatch(Home home, ServerTls tls, ServerMetrics metrics) {
    this.home = home;
    this.tls = tls;
    gauge(metrics, "server", () -> Optional.of(tls.expiry()));
    gauge(metrics, "ca", () -> Optional.of(Certificates.expiry(home.authorityCertificate())));
    gauge(metrics, "proxy", () -> firstOfProxies);
    gauge(metrics, "admin", this::ofAdminApi);
  }

  void watchAdminApi(Supplier<Optional<Instant>> expiry) {
    adminApi = expiry;
  }

  Optional<Instant> ofAdminApi() {
    return adminApi.get();
  }

  private void gauge(ServerMetrics metrics, String holder, Supplier<Optional<Instant>> expiry) {
    metrics.gauge(
        "certificate.remaining.seconds",
        "Until the certificate expires; for proxies, the first of them",
        () -> expiry.get().map(this::secondsUntil).orElse(Double.NaN),
        "holder",
        holder);
  }

  private double secondsUntil(Instant expiry) {
    return (double) Duration.between(home.clock().instant(), expiry).toSeconds();
  }

  void check() {
    warnIfDue("this server", tls.expiry(), "Run 'server renew'");
    ofAdminApi()
        .ifPresent(
            expiry -> warnIfDue("the admin API", expiry, "Replace the file of --admin-tls-cert"));
    List<ProxyRecord> proxies =
        home.proxies().list().stream().filter(proxy -> !proxy.revoked()).toList();
    for (ProxyRecord proxy : proxies) {
      warnIfDue(
          "the proxy " + proxy.name(),
          proxy.expiry(),
          "Run 'proxy renew " + proxy.name() + " --out BUNDLE'");
    }
    firstOfProxies = proxies.stream().map(ProxyRecord::expiry).min(Comparator.naturalOrder());
  }

  private void warnIfDue(String holder, Instant expiry, String remedy) {
    Instant now = home.clock().instant();
    if (expiry.isBefore(now.plus(Certificates.WARNING_PERIOD))
        && warned.tryCount(holder, now.toEpochMilli())) {
      String tense = expiry.isBefore(now) ? "expired" : "expires";
      log.warn("The certificate of {} {} at {}. {}.", holder, tense, expiry, remedy);
    }
  }
}
