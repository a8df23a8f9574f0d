package dev.proxychain.server.internal.serve;

import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.pki.Certificates;
import dev.proxychain.server.internal.pki.KeyedCertificate;
import io.netty.channel.Channel;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Mutual TLS 1.3 under the deployment's CA, with a certificate that can change while it serves. */
final class ServerTls {
  private static final Logger log = LoggerFactory.getLogger(ServerTls.class);

  private final Home home;
  private volatile SslContext context;
  private volatile X509Certificate certificate;

  ServerTls(Home home) throws IOException {
    this.home = home;
    KeyedCertificate own = home.serverCertificate();
    context = contextFor(own, home.authorityCertificate());
    certificate = own.certificate();
  }

  private static SslContext contextFor(KeyedCertificate own, X509Certificate authority)
      throws SSLException {
    return SslContextBuilder.forServer(own.key(), own.certificate())
        .sslProvider(SslProvider.JDK)
        .protocols("TLSv1.3")
        .trustManager(authority)
        .clientAuth(ClientAuth.REQUIRE)
        .sessionCacheSize(Connections.MAX_PROXIES)
        .build();
  }

  SslHandler newHandler(Channel channel) {
    return context.newHandler(channel.alloc());
  }

  /** Returns the first host that the certificate is for. */
  String host() {
    return Certificates.hosts(certificate).get(0);
  }

  Instant expiry() {
    return Certificates.expiry(certificate);
  }

  /** Gives new connections the certificate in the home folder, if that has been renewed. */
  void reload() {
    try {
      KeyedCertificate own = home.serverCertificate();
      if (!own.certificate().equals(certificate)) {
        context = contextFor(own, home.authorityCertificate());
        certificate = own.certificate();
        log.info("Now using the renewed certificate, which expires at {}", expiry());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
