package dev.proxychain.examples.tls;

import dev.proxychain.proxy.transport.TlsFiles;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The TLS options of {@code run} and {@code identity serve}. */
public final class TlsOptions {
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

  /** Returns null if no option is given. */
  public @Nullable TlsFiles files() {
    if (certificate != null && key != null) {
      return new TlsFiles(certificate, key, authorities, requireClientCertificate);
    }
    if (certificate != null || key != null || authorities != null || requireClientCertificate) {
      throw new IllegalArgumentException("TLS needs both --tls-cert and --tls-key");
    }
    return null;
  }
}
