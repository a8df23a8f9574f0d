package dev.proxychain.examples.proxy;

import dev.proxychain.proxy.ProxyBuilder;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} for its records of calls, and for stopping. */
final class OperationOptions {
  private static final int MAX_DRAIN_SECONDS = 3600;

  @Option(
      names = "--events",
      paramLabel = "FILE",
      description = "Append registrations, refusals and calls to this file, as JSON lines.")
  private @Nullable Path events;

  @Option(
      names = "--longest-call",
      paramLabel = "SECONDS",
      description =
          "When to forget a call that neither ends nor is refreshed. Default: ${DEFAULT-VALUE}.")
  private long longestCall = ProxyBuilder.DEFAULT_LONGEST_CALL.toSeconds();

  @Option(
      names = "--drain-timeout",
      paramLabel = "SECONDS",
      description = "How long open requests may delay a stop. Default: ${DEFAULT-VALUE}.")
  private int drainTimeout = 20;

  void applyTo(ProxyBuilder proxy) {
    if (drainTimeout < 0 || drainTimeout > MAX_DRAIN_SECONDS) {
      throw new IllegalArgumentException(
          "--drain-timeout is from 0 to " + MAX_DRAIN_SECONDS + " seconds");
    }
    proxy.longestCall(Duration.ofSeconds(longestCall));
    if (events != null) {
      proxy.events(events);
    }
  }

  Duration drainTimeout() {
    return Duration.ofSeconds(drainTimeout);
  }
}
