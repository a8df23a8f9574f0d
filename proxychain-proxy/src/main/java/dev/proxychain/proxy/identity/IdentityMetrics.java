package dev.proxychain.proxy.identity;

import dev.proxychain.RequestView;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.internal.table.RateLimit;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.runtime.HostPort;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what a filter did with each request, and logs failures at a rate that is bounded. */
public final class IdentityMetrics {
  private static final Logger log = LoggerFactory.getLogger(IdentityMetrics.class);
  private static final int LOG_BURST = 10;

  private final MeterRegistry metrics;
  private final String step;
  private final Map<String, Counter> counters = new ConcurrentHashMap<>();
  private final RateLimit<IdentityFailure.Kind> logged =
      new RateLimit<>(LOG_BURST, Duration.ofSeconds(1), 4 * IdentityFailure.Kind.values().length);

  public IdentityMetrics(MeterRegistry metrics, String step) {
    this.metrics = metrics;
    this.step = step;
  }

  public void count(String outcome) {
    counters
        .computeIfAbsent(
            outcome, tag -> metrics.counter("proxychain.identity." + step, "outcome", tag))
        .increment();
  }

  void failed(IdentityFailure failure, Admission admission) {
    failed(failure, admission.sender().source().remote());
  }

  public void failed(IdentityFailure failure, InetSocketAddress sender) {
    count(failure.kind().name().toLowerCase(Locale.ROOT));
    if (failure.kind() != IdentityFailure.Kind.MISSING
        && logged.tryCount(failure.kind(), System.currentTimeMillis())) {
      String source = HostPort.format(sender);
      log.info("Identity {} failed for a request from {}: {}", step, source, failure);
    }
  }

  static Optional<RoutingDecision.Reply> reply(IdentityFailure failure) {
    return Optional.of(
        RoutingDecision.Reply.refusal(Reason.IDENTITY, failure.status(), failure.reason()));
  }

  /** Identity concerns the requests that open a call or stand alone. Tokens guard the rest. */
  static boolean concerns(RequestView request, Admission admission) {
    return admission.dialog() == null && !request.method().equals("REGISTER");
  }
}
