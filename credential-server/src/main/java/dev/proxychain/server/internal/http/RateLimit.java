package dev.proxychain.server.internal.http;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.Optional;

/** A token bucket for each sender, for a bounded number of senders. */
final class RateLimit {
  private static final int MAX_SENDERS = 20_000;

  private final LoadingCache<String, Bucket> buckets;

  /** Allows this many in each period, which may all come at once. */
  RateLimit(int count, Duration period, TimeMeter time) {
    buckets =
        Caffeine.newBuilder()
            .maximumSize(MAX_SENDERS)
            .executor(Runnable::run)
            .build(
                sender ->
                    Bucket.builder()
                        .addLimit(limit -> limit.capacity(count).refillGreedy(count, period))
                        .withCustomTimePrecision(time)
                        .build());
  }

  /** Counts one, or returns how long the sender has to wait. */
  Optional<Duration> take(String sender) {
    ConsumptionProbe probe = buckets.get(sender).tryConsumeAndReturnRemaining(1);
    return probe.isConsumed()
        ? Optional.empty()
        : Optional.of(Duration.ofNanos(probe.getNanosToWaitForRefill()));
  }
}
