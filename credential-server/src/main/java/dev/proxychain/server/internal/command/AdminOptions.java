package dev.proxychain.server.internal.command;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.runtime.cli.BaseCommand;
import dev.proxychain.server.internal.http.AdminSettings;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code serve} for the HTTP API, as a mixin. */
final class AdminOptions {
  @Option(
      names = "--admin",
      paramLabel = "HOST:PORT",
      description = "Serve the HTTP API and the support console. Off loopback it needs TLS.")
  private @Nullable InetSocketAddress address;

  @Option(
      names = "--admin-tls-cert",
      paramLabel = "PEM",
      description = "The API's certificate, followed by its issuers.")
  private @Nullable Path certificate;

  @Option(names = "--admin-tls-key", paramLabel = "PEM", description = "That certificate's key.")
  private @Nullable Path key;

  @Option(
      names = "--admin-behind-tls-proxy",
      description = "A proxy in front ends TLS, and adds X-Forwarded-For.")
  private boolean behindTlsProxy;

  @Option(
      names = "--admin-rate",
      paramLabel = "N",
      description = "Requests a second for each token. Default: ${DEFAULT-VALUE}.")
  private int rate = AdminSettings.DEFAULT_RATE;

  /** Returns nothing without {@code --admin}. */
  Optional<AdminSettings> settings(BaseCommand command) {
    command.checkUsage(
        (certificate == null) == (key == null),
        "Give --admin-tls-cert and --admin-tls-key together.");
    if (address == null) {
      command.checkUsage(
          certificate == null && !behindTlsProxy, "The --admin- options need --admin HOST:PORT.");
      return Optional.empty();
    }
    var tls =
        certificate == null || key == null ? null : new AdminSettings.TlsFiles(certificate, key);
    try {
      return Optional.of(
          new AdminSettings(
              address, tls, behindTlsProxy, command.inRange("--admin-rate", rate, 1, 1_000_000)));
    } catch (IllegalArgumentException e) {
      throw command.wrongUsage(Causes.describe(e));
    }
  }
}
