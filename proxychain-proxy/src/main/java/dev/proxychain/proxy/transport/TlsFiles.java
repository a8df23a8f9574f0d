package dev.proxychain.proxy.transport;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files for SIP over TLS.
 *
 * @param certificate with its chain; also shown to the peers that this proxy connects to
 * @param authorities that peers' certificates must come from; null for the JVM's own
 * @param requiresClientCertificate otherwise one is asked for if {@code authorities} is given
 */
public record TlsFiles(
    Path certificate, Path key, @Nullable Path authorities, boolean requiresClientCertificate) {

  public TlsFiles {
    if (requiresClientCertificate && authorities == null) {
      throw new IllegalArgumentException("--tls-require-client-cert needs --tls-ca");
    }
  }
}
