package dev.proxychain.examples.proxy;

import dev.proxychain.client.ClientStatistics;
import dev.proxychain.client.CredentialClient;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/** Publishes a credential client's statistics. */
final class CredentialMetrics {
  private static final String PREFIX = "proxychain.credentials.";

  private final CredentialClient client;
  private final MeterRegistry registry;

  private CredentialMetrics(CredentialClient client, MeterRegistry registry) {
    this.client = client;
    this.registry = registry;
  }

  static void publish(CredentialClient client, MeterRegistry registry) {
    var metrics = new CredentialMetrics(client, registry);
    metrics.counter("cache.hits", ClientStatistics::cacheHits);
    metrics.counter("cache.misses", ClientStatistics::cacheMisses);
    metrics.counter("waits", ClientStatistics::waits);
    metrics.counter("failed.fetches", ClientStatistics::failedFetches);
    metrics.counter("backup.fetches", ClientStatistics::backupFetches);
    metrics.gauge("server.connected", now -> now.connected() ? 1 : 0);
    metrics.gauge("backup.in.use", now -> now.backupInUse() ? 1 : 0);
    metrics.gauge("home.users", ClientStatistics::homeUsers);
    metrics.gauge("roaming.users", ClientStatistics::roamingUsers);
    metrics.gauge("left", ClientStatistics::credentialsLeft);
    metrics.gauge("certificate.expiry.seconds", now -> now.certificateExpiry().getEpochSecond());
    FunctionTimer.builder(
            PREFIX + "fetch",
            client,
            source -> source.statistics().fetches(),
            source -> (double) source.statistics().fetchTime().toNanos(),
            TimeUnit.NANOSECONDS)
        .register(registry);
  }

  private void counter(String name, ToLongFunction<ClientStatistics> value) {
    FunctionCounter.builder(
            PREFIX + name, client, source -> (double) value.applyAsLong(source.statistics()))
        .register(registry);
  }

  private void gauge(String name, ToLongFunction<ClientStatistics> value) {
    Gauge.builder(PREFIX + name, () -> value.applyAsLong(client.statistics())).register(registry);
  }
}
