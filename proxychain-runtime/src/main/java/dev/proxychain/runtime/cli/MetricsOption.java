package dev.proxychain.runtime.cli;

import dev.proxychain.runtime.HostPort;
import dev.proxychain.runtime.monitor.MonitorEndpoint;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --metrics} option, as a mixin. */
public final class MetricsOption {
  @Option(
      names = "--metrics",
      paramLabel = "HOST:PORT",
      description = "Serve /metrics, /health and /ready over HTTP.")
  private @Nullable InetSocketAddress address;

  /**
   * Starts the endpoint if the option was given, and returns its {@code HOST:PORT}.
   *
   * @param registry is called only in that case
   * @param whyNotReady empty when ready; it must not block
   */
  public Optional<String> serve(
      Foreground foreground,
      Supplier<PrometheusMeterRegistry> registry,
      Supplier<Optional<String>> whyNotReady) {
    return Optional.ofNullable(address)
        .map(at -> foreground.own(new MonitorEndpoint(at, registry.get(), whyNotReady)))
        .map(endpoint -> HostPort.format(endpoint.address()));
  }
}
