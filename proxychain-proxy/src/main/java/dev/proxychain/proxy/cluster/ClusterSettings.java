package dev.proxychain.proxy.cluster;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.transport.Endpoint;
import io.lettuce.core.SslOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import org.jspecify.annotations.Nullable;

/**
 * How a proxy joins its cluster. The files are read again for each connection to the store.
 *
 * @param bundle the proxy's own, whose certificate shows that it belongs
 * @param listener the one at which the other proxies reach it; by default the first for UDP
 * @param user Redis's ACL user; by default its default user
 * @param password null if it has none
 * @param authorities PEM, of the store's certificate; by default the JVM's
 * @param certificate PEM, for a store that asks its clients for one
 * @param key PEM, of that certificate
 */
public record ClusterSettings(
    StoreUrl url,
    Path bundle,
    @Nullable Endpoint listener,
    @Nullable String user,
    @Nullable Password password,
    @Nullable Path authorities,
    @Nullable Path certificate,
    @Nullable Path key) {

  /** Reads the store's password, which may have changed since the last time. */
  public interface Password {
    String read() throws IOException;
  }

  public ClusterSettings {
    if (user != null && password == null) {
      throw new IllegalArgumentException("--location-user needs --location-password-file");
    }
    if ((certificate == null) != (key == null)) {
      throw new IllegalArgumentException("Give both --location-cert and --location-key");
    }
    if (!url.tls() && (authorities != null || certificate != null)) {
      throw new IllegalArgumentException(
          "--location-ca and --location-cert are for TLS; write rediss in --location");
    }
    if (listener != null && listener.transport().isWebSocket()) {
      throw new IllegalArgumentException("--cluster-listen is udp://, tcp:// or tls://");
    }
  }

  /** Describes a store that has neither a password nor authorities of its own. */
  public ClusterSettings(String url, Path bundle) {
    this(StoreUrl.parse(url), bundle, null, null, null, null, null, null);
  }

  /** Fails on a file that could never work, which unlike an outage must stop the start. */
  public void checkFiles() throws IOException {
    if (password != null) {
      password.read();
    }
    try {
      if (url.tls()) {
        tls().createSslContextBuilder().build();
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException(
          "Cannot set up TLS for --location: %s. Give PEM files, and a key with no passphrase."
              .formatted(Causes.describe(e)),
          e);
    }
  }

  SslOptions tls() {
    SslOptions.Builder tls = SslOptions.builder().protocols("TLSv1.3", "TLSv1.2");
    if (authorities != null) {
      tls.trustManager(authorities.toFile());
    }
    if (certificate != null && key != null) {
      tls.keyManager(certificate.toFile(), key.toFile(), null);
    }
    return tls.build();
  }
}
