package dev.proxychain.examples.proxy;

import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.proxy.transport.TlsFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} for TLS, WebSocket, limits and intervals. */
final class TransportOptions {
  @Option(names = "--tls-cert", paramLabel = "PEM", description = "The certificate and its chain.")
  private @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "PEM", description = "Its private key.")
  private @Nullable Path key;

  @Option(
      names = "--tls-ca",
      paramLabel = "PEM",
      description = "The authorities of peers' certificates. Clients are then asked for one.")
  private @Nullable Path authorities;

  @Option(names = "--tls-require-client-cert", description = "Refuse TLS clients that have none.")
  private boolean requireClientCertificate;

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
    if (certificate != null && key != null) {
      proxy.tls(new TlsFiles(certificate, key, authorities, requireClientCertificate));
    } else if (certificate != null
        || key != null
        || authorities != null
        || requireClientCertificate) {
      throw new IllegalArgumentException("TLS needs both --tls-cert and --tls-key");
    }
  }
}
