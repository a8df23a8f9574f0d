package dev.proxychain.examples.proxy;

import dev.proxychain.examples.tls.TlsOptions;
import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.proxy.transport.TlsFiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} for TLS, WebSocket, limits and intervals. */
final class TransportOptions {
  @Mixin private final TlsOptions tls = new TlsOptions();

  @Option(
      names = "--ws-origin",
      paramLabel = "ORIGIN",
      split = ",",
      description = "A site whose pages may connect, as https://HOST. Repeatable. Default: all.")
  private List<String> origins = new ArrayList<>();

  @Option(names = "--max-message", paramLabel = "BYTES", description = "Default: ${DEFAULT-VALUE}.")
  private int maxMessage = Limits.DEFAULT.maxMessageBytes();

  @Option(names = "--max-connections", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int maxConnections = Limits.DEFAULT.maxConnections();

  @Option(
      names = "--max-backlog",
      paramLabel = "N",
      description = "Waiting messages at which new requests get 503. Default: ${DEFAULT-VALUE}.")
  private int maxBacklog = Limits.DEFAULT.maxBacklog();

  @Option(
      names = "--max-transactions",
      paramLabel = "N",
      description = "Transactions at which new requests get 503. Default: ${DEFAULT-VALUE}.")
  private int maxTransactions = Limits.DEFAULT.maxTransactions();

  @Option(
      names = "--idle-timeout",
      paramLabel = "SECONDS",
      description = "When to close an unused connection. Default: ${DEFAULT-VALUE}.")
  private long idleTimeout = Limits.DEFAULT.idleTimeout().toSeconds();

  @Option(
      names = "--keep-alive",
      paramLabel = "SECONDS",
      description = "Between keep-alives to a registered UDP phone. Default: ${DEFAULT-VALUE}.")
  private long keepAlive = ProxyBuilder.DEFAULT_KEEP_ALIVE.toSeconds();

  @Option(
      names = "--probe-interval",
      paramLabel = "SECONDS",
      description = "Between probes of each upstream and route. Default: ${DEFAULT-VALUE}.")
  private long probeInterval = ProxyBuilder.DEFAULT_PROBE_INTERVAL.toSeconds();

  void applyTo(ProxyBuilder proxy) {
    Duration idle = Duration.ofSeconds(idleTimeout);
    proxy
        .limits(new Limits(maxMessage, maxConnections, idle, maxBacklog, maxTransactions))
        .webSocketOrigins(origins)
        .keepAliveInterval(Duration.ofSeconds(keepAlive))
        .probeInterval(Duration.ofSeconds(probeInterval));
    TlsFiles files = tls.files();
    if (files != null) {
      proxy.tls(files);
    }
  }
}
