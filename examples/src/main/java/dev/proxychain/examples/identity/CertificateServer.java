package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.internal.trust.X509Codec;
import dev.proxychain.runtime.monitor.HttpListener;
import dev.proxychain.runtime.monitor.HttpListener.Page;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Serves the signer's own certificates to verifiers, and nothing else. */
final class CertificateServer implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 256;
  // Calls that were signed before a renewal may still be on their way.
  private static final int MAX_PATHS = 64;
  private static final Duration MAX_AGE = Duration.ofDays(1);
  private static final Page NOT_FOUND = Page.text(404, "");

  private final Map<String, Page> pagesByPath = Collections.synchronizedMap(new LinkedHashMap<>());
  private final Map<IdentityAlgorithm, String> currentPaths =
      new EnumMap<>(IdentityAlgorithm.class);
  private final HttpListener listener;

  /**
   * Starts listening.
   *
   * @param tls null for plain HTTP, as behind a web server that ends TLS
   */
  CertificateServer(InetSocketAddress address, @Nullable Supplier<SSLContext> tls) {
    listener =
        new HttpListener(
            address, MAX_CONNECTIONS, tls, path -> pagesByPath.getOrDefault(path, NOT_FOUND));
  }

  static String pathOf(URI url) {
    return url.getRawPath() == null || url.getRawPath().isEmpty() ? "/" : url.getRawPath();
  }

  /** Serves a chain at the URL's path, in place of what was there. */
  synchronized void publish(URI url, List<X509Certificate> chain, IdentityAlgorithm algorithm)
      throws GeneralSecurityException {
    String path = pathOf(url);
    // RFC 4474 has one DER certificate. A PASSporT's verifier needs the chain, whatever the suffix.
    boolean isDer =
        algorithm == IdentityAlgorithm.ES256
            ? path.endsWith(".der") && chain.size() == 1
            : path.endsWith(".der") || path.endsWith(".cer");
    Page page =
        isDer
            ? new Page(200, "application/pkix-cert", chain.get(0).getEncoded(), MAX_AGE)
            : new Page(
                200,
                "application/pem-certificate-chain",
                X509Codec.pem(chain).getBytes(UTF_8),
                MAX_AGE);
    currentPaths.put(algorithm, path);
    pagesByPath.put(path, page);
    if (pagesByPath.size() > MAX_PATHS) {
      pagesByPath.keySet().stream()
          .filter(old -> !currentPaths.containsValue(old))
          .findFirst()
          .ifPresent(pagesByPath::remove);
    }
  }

  @Override
  public void close() {
    listener.close();
  }
}
