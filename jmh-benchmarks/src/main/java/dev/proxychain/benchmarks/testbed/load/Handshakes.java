package dev.proxychain.benchmarks.testbed.load;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;

/** The generator's side of TLS. It counts which handshakes really took place. */
final class Handshakes {
  // TLS 1.3 spends a ticket with each use, so connections that overlap need a session each.
  private static final int SESSIONS = 32;

  static {
    // A session that lives in the client's ticket cannot be withdrawn.
    System.setProperty("jdk.tls.server.enableSessionTicketExtension", "false");
    // With the JDK's own RSA and curves, the generator would run out of CPU long before the proxy.
    if (AmazonCorrettoCryptoProvider.INSTANCE.getLoadingError() == null) {
      AmazonCorrettoCryptoProvider.install();
    }
  }

  private final Certificates certificates;
  private final Supplier<Tally> tally;
  private final Map<Link, SslContext> clients = new HashMap<>();
  private final Map<Link, SslContext> servers = new HashMap<>();
  private int nextSession;

  Handshakes(Certificates certificates, Supplier<Tally> tally) {
    this.certificates = certificates;
    this.tally = tally;
  }

  SslHandler connecting(Link link) {
    SslContext context = clients.computeIfAbsent(link, this::client);
    nextSession = (nextSession + 1) % SESSIONS;
    // The port is only the key under which the session is kept.
    return counted(
        link,
        link.connecting() == Link.Connecting.PER_CALL_RESUMED
            ? context.newHandler(ByteBufAllocator.DEFAULT, Sockets.LOOPBACK, nextSession + 1)
            : context.newHandler(ByteBufAllocator.DEFAULT));
  }

  SslHandler accepting(Link link) {
    SslContext context = servers.computeIfAbsent(link, this::server);
    return counted(link, context.newHandler(ByteBufAllocator.DEFAULT));
  }

  private SslHandler counted(Link link, SslHandler handler) {
    long startMillis = System.currentTimeMillis();
    handler
        .handshakeFuture()
        .addListener(
            done -> {
              if (done.isSuccess()) {
                count(link, handler.engine(), startMillis);
              }
            });
    return handler;
  }

  private void count(Link link, SSLEngine engine, long startMillis) {
    SSLSession session = engine.getSession();
    if (session.getCreationTime() < startMillis) {
      tally.get().resumedHandshakes++;
    } else {
      boolean mutual =
          engine.getUseClientMode()
              ? session.getLocalCertificates() != null
              : engine.getNeedClientAuth();
      tally.get().fullHandshakes++;
      tally.get().mutualHandshakes += mutual ? 1 : 0;
    }
    if (link.connecting() == Link.Connecting.PER_CALL) {
      session.invalidate();
    }
  }

  private SslContext client(Link link) {
    Certificates.Pem files = certificates.of(link);
    SslContextBuilder client = SslContextBuilder.forClient();
    if (link.isMutual()) {
      client.keyManager(files.certificate().toFile(), files.key().toFile());
    }
    // It connects only to a port on loopback that the testbed has opened.
    return build(client.endpointIdentificationAlgorithm(null), link, files);
  }

  private SslContext server(Link link) {
    Certificates.Pem files = certificates.of(link);
    SslContextBuilder server =
        SslContextBuilder.forServer(files.certificate().toFile(), files.key().toFile())
            .clientAuth(link.isMutual() ? ClientAuth.REQUIRE : ClientAuth.NONE);
    return build(server, link, files);
  }

  private static SslContext build(SslContextBuilder builder, Link link, Certificates.Pem files) {
    try {
      return builder
          .sslProvider(SslProvider.JDK)
          .trustManager(files.authority().toFile())
          .protocols(link.protocol())
          .ciphers(List.of(link.suite()))
          .build();
    } catch (SSLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
