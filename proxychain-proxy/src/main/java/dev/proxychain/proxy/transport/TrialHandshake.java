package dev.proxychain.proxy.transport;

import dev.proxychain.internal.log.Causes;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Instant;
import javax.net.ssl.SSLException;

/** A handshake in memory. TLS libraries load any key with any certificate, and fail only then. */
public final class TrialHandshake {
  private TrialHandshake() {}

  /**
   * Fails unless a server with these PEM files can prove that the certificate is its own. Returns
   * when that expires.
   */
  public static Instant requirePair(Path certificate, Path key) throws IOException {
    SslHandler server = handler(SslContextBuilder.forServer(certificate.toFile(), key.toFile()));
    // BoringSSL's client offers fewer kinds of key than peers do.
    SslHandler client =
        handler(
            SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .trustManager(certificate.toFile())
                .endpointIdentificationAlgorithm(null));
    try {
      run(server, client);
      var shown = (X509Certificate) client.engine().getSession().getPeerCertificates()[0];
      return shown.getNotAfter().toInstant();
    } catch (DecoderException | SSLException e) {
      throw new IOException(
          "A trial handshake failed: %s. Check that %s is the key of the first certificate in %s."
              .formatted(Causes.describe(e), key, certificate),
          e);
    }
  }

  private static SslHandler handler(SslContextBuilder settings) throws SSLException {
    return settings.build().newHandler(UnpooledByteBufAllocator.DEFAULT);
  }

  static void run(SslHandler server, SslHandler client) throws SSLException {
    var serverEnd = new EmbeddedChannel(server);
    var clientEnd = new EmbeddedChannel(client);
    try {
      while (!client.handshakeFuture().isDone() && !clientEnd.outboundMessages().isEmpty()) {
        deliver(clientEnd, serverEnd);
        deliver(serverEnd, clientEnd);
      }
      if (!client.handshakeFuture().isSuccess()) {
        throw new SSLException("it did not finish");
      }
    } finally {
      serverEnd.finishAndReleaseAll();
      clientEnd.finishAndReleaseAll();
    }
  }

  private static void deliver(EmbeddedChannel from, EmbeddedChannel to) {
    while (!from.outboundMessages().isEmpty()) {
      to.writeInbound(from.outboundMessages().remove());
    }
  }
}
