package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.pki.Authority;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The option of every command that issues a certificate. */
final class CertificateDays {

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "How long the certificate lasts. Default: ${DEFAULT-VALUE}.")
  private int days = Authority.DEFAULT_DAYS;

  Duration lifetime(HomeCommand command) {
    return Duration.ofDays(command.inRange("--days", days, 1, Authority.MAX_DAYS));
  }
}
