package dev.proxychain.server.internal.serve;

import static java.util.Objects.requireNonNull;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.sip.Syntax;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The server's meters. None of them names a user. */
final class ServerMetrics {
  private static final String PREFIX = "proxychain.server.";

  final Counter shed;
  final Counter failed;
  final Counter preloaded;
  final Counter revocations;
  final Counter badClients;

  private final MeterRegistry registry;
  private final Counter granted;
  private final Counter noAccount;
  private final Counter chains;
  private final Counter version1Chains;
  private final Counter digestStates;
  private final Timer latency;
  private final Map<ToProxy.Reason, Counter> refusals = new EnumMap<>(ToProxy.Reason.class);

  ServerMetrics(MeterRegistry registry) {
    this.registry = registry;
    granted = queries("granted");
    noAccount = queries("no_account");
    shed = queries("shed");
    failed = queries("failed");
    chains = issued("pc");
    version1Chains = issued("pc1");
    digestStates = issued("digest");
    preloaded = counter("preloaded", "Accounts sent in preloads");
    revocations = counter("revocations", "Changed accounts announced, once for each proxy");
    badClients = counter("bad.clients", "Connections closed for a bad handshake or frame");
    for (ToProxy.Reason reason : ToProxy.Reason.values()) {
      refusals.put(
          reason,
          counter(
              "refusals",
              "Proxies that were turned away",
              "reason",
              Syntax.lowerCase(reason.name())));
    }
    latency =
        Timer.builder(PREFIX + "query.duration")
            .description("From a query's arrival to its grant")
            .serviceLevelObjectives(
                Stream.of(1, 5, 25, 100, 500, 2500)
                    .map(Duration::ofMillis)
                    .toArray(Duration[]::new))
            .register(registry);
  }

  private Counter queries(String outcome) {
    return counter("queries", "Queries from proxies", "outcome", outcome);
  }

  private Counter issued(String scheme) {
    return counter("issued", "Credentials issued in answer to queries", "scheme", scheme);
  }

  private Counter counter(String name, String description, String... tags) {
    return Counter.builder(PREFIX + name).description(description).tags(tags).register(registry);
  }

  /** Adds a gauge, in place of the one that an earlier server left in the same registry. */
  void gauge(String name, String description, Supplier<Number> value, String... tags) {
    registry.find(PREFIX + name).tags(tags).gauges().forEach(registry::remove);
    Gauge.builder(PREFIX + name, value).description(description).tags(tags).register(registry);
  }

  void refused(ToProxy.Reason reason) {
    requireNonNull(refusals.get(reason)).increment();
  }

  void answered(Grant grant, long nanos) {
    (grant.revision() == Grant.NO_ACCOUNT ? noAccount : granted).increment();
    chains.increment(grant.chain() == null ? 0 : 1);
    version1Chains.increment(grant.version1() == null ? 0 : 1);
    digestStates.increment(grant.states().packed().length == 0 ? 0 : 1);
    latency.record(nanos, TimeUnit.NANOSECONDS);
  }
}
