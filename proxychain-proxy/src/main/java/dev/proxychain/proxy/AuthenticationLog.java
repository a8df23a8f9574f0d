package dev.proxychain.proxy;

import dev.proxychain.AuthenticationListener;
import dev.proxychain.FailedLogin;
import dev.proxychain.Scheme;
import dev.proxychain.Verdict;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.report.BackgroundLog;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts verdicts by scheme, and logs failed logins one to a line, for fail2ban. */
final class AuthenticationLog implements AuthenticationListener {
  private static final Logger log = LoggerFactory.getLogger(AuthenticationLog.class);
  private static final long QUIET_NANOS = Duration.ofSeconds(10).toNanos();

  private final MeterRegistry metrics;
  // By scheme, and then by outcome.
  private final Map<String, Map<String, Counter>> verdicts = new ConcurrentHashMap<>();
  private final Counter failedLogins;
  private final BackgroundLog lines;
  private final AtomicLong lastWarning = new AtomicLong(System.nanoTime() - QUIET_NANOS);

  AuthenticationLog(BackgroundLog lines, MeterRegistry metrics) {
    this.lines = lines;
    this.metrics = metrics;
    this.failedLogins = metrics.counter("proxychain.proxy.failed.logins");
  }

  @Override
  public void onVerdict(@Nullable Scheme scheme, Verdict verdict) {
    counter(nameOf(scheme), outcomeOf(verdict)).increment();
    if (verdict instanceof Verdict.Unavailable unavailable && unavailable.cause() != null) {
      long now = System.nanoTime();
      long last = lastWarning.get();
      if (now - last >= QUIET_NANOS && lastWarning.compareAndSet(last, now)) {
        log.warn("Requests get 503. {}", Causes.describe(unavailable.cause()));
      }
    }
  }

  @Override
  public void onFailedLogin(FailedLogin failure) {
    failedLogins.increment();
    lines.write(() -> log.warn("{}", failure));
  }

  private Counter counter(String scheme, String outcome) {
    Counter known = verdicts.getOrDefault(scheme, Map.of()).get(outcome);
    if (known != null) {
      return known;
    }
    Counter counter =
        metrics.counter("proxychain.proxy.authentications", "scheme", scheme, "outcome", outcome);
    verdicts.computeIfAbsent(scheme, first -> new ConcurrentHashMap<>()).put(outcome, counter);
    return counter;
  }

  private static String nameOf(@Nullable Scheme scheme) {
    if (scheme == null) {
      return "none";
    }
    return switch (scheme) {
      case PROXYCHAIN -> "pc";
      case DIGEST -> "digest";
      case PROXYCHAIN_V1_MD5, PROXYCHAIN_V1_SHA_1 -> "pc1";
    };
  }

  private static String outcomeOf(Verdict verdict) {
    if (verdict instanceof Verdict.Accepted accepted) {
      return accepted.retransmission() ? "retransmitted" : "accepted";
    } else if (verdict instanceof Verdict.Challenge) {
      return "challenged";
    }
    return verdict instanceof Verdict.Refused ? "refused" : "unavailable";
  }
}
