package dev.proxychain.server.internal.http;

import dev.proxychain.runtime.HostPort;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How the admin API listens.
 *
 * @param tls null for plain HTTP
 * @param behindTlsProxy whether the operator says that a proxy in front ends TLS
 * @param requestsPerSecond for each token
 */
public record AdminSettings(
    InetSocketAddress address,
    @Nullable TlsFiles tls,
    boolean behindTlsProxy,
    int requestsPerSecond) {
  public static final int DEFAULT_RATE = 5000;

  /** A certificate with its chain, and its key, in PEM. They may be one file. */
  public record TlsFiles(Path certificate, Path key) {}

  /** Throws {@link IllegalArgumentException} if tokens would cross a network in the clear. */
  public AdminSettings {
    address = HostPort.resolve(address);
    if (tls == null && !behindTlsProxy && !address.getAddress().isLoopbackAddress()) {
      throw new IllegalArgumentException(
          "Off loopback, --admin needs TLS. Give --admin-tls-cert and --admin-tls-key, or --admin-behind-tls-proxy.");
    }
  }
}
