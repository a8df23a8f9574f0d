package dev.proxychain.examples.proxy;

import dev.proxychain.client.CredentialClient;
import dev.proxychain.client.PreloadProgress;
import dev.proxychain.internal.log.Causes;
import dev.proxychain.runtime.cli.Foreground;
import dev.proxychain.runtime.cli.MetricsOption;
import dev.proxychain.runtime.monitor.MonitorEndpoint;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a proxy from started to ready: it preloads credentials, and reports on them over HTTP. */
final class Readiness {
  private static final Logger log = LoggerFactory.getLogger(Readiness.class);
  private static final Duration WAIT_BEFORE_LISTENING = Duration.ofSeconds(3);
  private static final Duration WAIT_FOR_SERVER = Duration.ofSeconds(7);
  private static final long PROGRESS_INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

  private final Optional<CredentialClient> client;
  private final boolean preloads;
  private volatile boolean preloading = true;
  private volatile boolean started;
  private volatile boolean draining;

  /**
   * @param client none with {@code --auth none}
   */
  Readiness(Optional<CredentialClient> client, AuthenticationOptions options) {
    this.client = client;
    this.preloads = !options.fetchesOnEveryRequest();
  }

  /**
   * Starts the endpoint of {@code --metrics}, and returns its part of the {@code ready} line.
   *
   * @param onRegistry gets the registry, if there is one, for the proxy's own meters
   */
  String serveMetrics(
      MetricsOption option, Foreground foreground, Consumer<MeterRegistry> onRegistry) {
    Supplier<PrometheusMeterRegistry> newRegistry =
        () -> {
          PrometheusMeterRegistry registry = MonitorEndpoint.newRegistry();
          onRegistry.accept(registry);
          client.ifPresent(source -> CredentialMetrics.publish(source, registry));
          return registry;
        };
    return option
        .serve(foreground, newRegistry, this::whyNotReady)
        .map(" http://"::concat)
        .orElse("");
  }

  /**
   * Gives the client a moment to reach a server. A phone repeats a request that nobody read, but a
   * 503 ends its call.
   */
  void waitBeforeListening() throws InterruptedException {
    try {
      if (client.isPresent()) {
        client.get().awaitReady(WAIT_BEFORE_LISTENING);
      }
    } catch (IOException e) {
      log.debug("Listening without a credential server. {}", Causes.describe(e));
    }
  }

  /**
   * Preloads, and is ready once the warm-up has ended too. Call it after building the
   * authenticator.
   */
  void finishStarting(CompletableFuture<?> warmUp) throws InterruptedException {
    if (client.isPresent()) {
      preload(client.get());
    } else {
      log.warn("With --auth none, anyone who reaches this proxy can register and call");
    }
    preloading = false;
    warmUp.join();
    started = true;
  }

  boolean hasStarted() {
    return started;
  }

  void startDraining() {
    draining = true;
  }

  boolean isPreloading() {
    return preloading;
  }

  // With no server it still starts: calls in progress need it, and the client keeps trying.
  private void preload(CredentialClient client) throws InterruptedException {
    try {
      client.awaitReady(WAIT_FOR_SERVER);
      if (preloads) {
        client.preload(progressLog()).get();
      }
    } catch (IOException | ExecutionException e) {
      log.warn("Starting without a preload. {}", Causes.describe(e));
      if (preloads) {
        // The client remembers the request, and preloads once a server answers.
        var unused = client.preload(progressLog());
      }
    }
  }

  private static Consumer<PreloadProgress> progressLog() {
    var last = new AtomicLong(System.nanoTime());
    return progress -> {
      if (System.nanoTime() - last.get() >= PROGRESS_INTERVAL_NANOS) {
        last.set(System.nanoTime());
        log.info("Preloading: {} of {} users", progress.loaded(), progress.total());
      }
    };
  }

  // Cached credentials keep a proxy useful through an outage, so it stays ready while it has any.
  private Optional<String> whyNotReady() {
    if (draining || !started) {
      return Optional.of(draining ? "draining" : "starting");
    }
    return client
        .map(CredentialClient::statistics)
        .filter(now -> !now.ready() && now.homeUsers() + now.roamingUsers() == 0)
        .map(now -> "no credential server answers, and no credentials are at hand");
  }
}
