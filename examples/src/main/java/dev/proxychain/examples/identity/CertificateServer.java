package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.identity.internal.trust.X509Codec;
import dev.proxychain.runtime.monitor.HttpListener;
import dev.proxychain.runtime.monitor.HttpListener.Page;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Serves the signer's own certificates to verifiers, and nothing else. */
public final class CertificateServer implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 256;
  private static final Page NOT_FOUND = Page.text(404, "");

  private final Map<String, Page> pagesByPath = new ConcurrentHashMap<>();
  private final HttpListener listener;

  /**
   * Starts listening.
   *
   * @param tls null for plain HTTP, as behind a web server that ends TLS
   */
  public CertificateServer(InetSocketAddress address, @Nullable SSLContext tls) {
    listener =
        new HttpListener(
            address, MAX_CONNECTIONS, tls, path -> pagesByPath.getOrDefault(path, NOT_FOUND));
  }

  public InetSocketAddress address() {
    return listener.address();
  }

  /** Serves a chain at the URL's path: as PEM, or for .der and .cer only its leaf, as DER. */
  public void publish(URI url, List<X509Certificate> chain) throws GeneralSecurityException {
    String path = url.getRawPath() == null || url.getRawPath().isEmpty() ? "/" : url.getRawPath();
    Page page =
        path.endsWith(".der") || path.endsWith(".cer")
            ? new Page(200, "application/pkix-cert", chain.get(0).getEncoded())
            : new Page(
                200, "application/pem-certificate-chain", X509Codec.pem(chain).getBytes(UTF_8));
    if (pagesByPath.putIfAbsent(path, page) != null) {
      throw new IllegalArgumentException("Two certificates cannot share the path " + path);
    }
  }

  @Override
  public void close() {
    listener.close();
  }
}
