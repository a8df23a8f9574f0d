package dev.proxychain.runtime.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.runtime.monitor.HttpListener.Page;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Serves {@code /metrics} (Prometheus), {@code /health} (200 while the process runs) and {@code
 * /ready} (200, or 503 with the reason).
 */
public final class MonitorEndpoint implements AutoCloseable {
  static final int MAX_CONNECTIONS = 64;

  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  private final HttpListener listener;

  /**
   * Starts listening.
   *
   * @param whyNotReady empty when ready; it must not block
   */
  public MonitorEndpoint(
      InetSocketAddress address,
      PrometheusMeterRegistry registry,
      Supplier<Optional<String>> whyNotReady) {
    Function<String, Page> pages =
        path ->
            switch (path) {
              case "/metrics" -> new Page(200, PROMETHEUS_TEXT, registry.scrape().getBytes(UTF_8));
              case "/health" -> Page.text(200, "ok\n");
              case "/ready" ->
                  whyNotReady
                      .get()
                      .map(reason -> Page.text(503, reason + "\n"))
                      .orElseGet(() -> Page.text(200, "ready\n"));
              default -> Page.text(404, "try /metrics, /health or /ready\n");
            };
    listener = new HttpListener(address, MAX_CONNECTIONS, null, pages);
  }

  /** Returns a registry that already has the JVM's memory, threads, files, CPU and uptime. */
  public static PrometheusMeterRegistry newRegistry() {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    Stream.of(
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new FileDescriptorMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(binder -> binder.bindTo(registry));
    return registry;
  }

  public InetSocketAddress address() {
    return listener.address();
  }

  @Override
  public void close() {
    listener.close();
  }
}
