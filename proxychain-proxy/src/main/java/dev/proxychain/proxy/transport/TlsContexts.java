package dev.proxychain.proxy.transport;

import dev.proxychain.internal.log.Causes;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** TLS 1.2 and 1.3 for both directions, with session resumption. It follows renewed files. */
final class TlsContexts {
  private static final Logger log = LoggerFactory.getLogger(TlsContexts.class);
  private static final int MAX_SESSIONS = 20_000;
  private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(10);
  // Forward secrecy and authenticated encryption only.
  private static final List<String> CIPHERS =
      List.of(
          "TLS_AES_128_GCM_SHA256",
          "TLS_AES_256_GCM_SHA384",
          "TLS_CHACHA20_POLY1305_SHA256",
          "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
          "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
          "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
          "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
          "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
          "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256");

  private record Loaded(SslContext server, SslContext client, List<FileTime> modified) {}

  private final TlsFiles files;
  private volatile Loaded loaded;

  TlsContexts(TlsFiles files) throws IOException {
    this.files = files;
    this.loaded = load(files);
  }

  SslHandler accepting(ByteBufAllocator allocator) {
    return withTimeout(loaded.server.newHandler(allocator));
  }

  /** The peer's name and port are the key under which its session is kept for resumption. */
  SslHandler connecting(ByteBufAllocator allocator, Endpoint peer) {
    return withTimeout(loaded.client.newHandler(allocator, peer.host(), peer.port()));
  }

  /** Loads the files again if they have changed. It blocks. */
  void refresh() {
    try {
      if (!modificationTimes(files).equals(loaded.modified)) {
        loaded = load(files);
        log.info("New connections use the renewed {}", files.certificate());
      }
    } catch (NoSuchFileException e) {
      log.warn("The TLS files in use stay in use. {} does not exist.", e.getFile());
    } catch (IOException e) {
      log.warn("The TLS files in use stay in use. {}", Causes.describe(e));
    }
  }

  private static SslHandler withTimeout(SslHandler handler) {
    handler.setHandshakeTimeoutMillis(HANDSHAKE_TIMEOUT.toMillis());
    return handler;
  }

  private static Loaded load(TlsFiles files) throws IOException {
    List<FileTime> modified = modificationTimes(files);
    var certificate = files.certificate().toFile();
    var key = files.key().toFile();
    ClientAuth asked = files.authorities() == null ? ClientAuth.NONE : ClientAuth.OPTIONAL;
    try {
      TrialHandshake.requirePair(files.certificate(), files.key());
      SslContextBuilder server =
          SslContextBuilder.forServer(certificate, key)
              .clientAuth(files.requiresClientCertificate() ? ClientAuth.REQUIRE : asked);
      // Names are checked by SIP's rules after the handshake, not by those of HTTPS during it.
      SslContextBuilder client =
          SslContextBuilder.forClient()
              .keyManager(certificate, key)
              .endpointIdentificationAlgorithm(null);
      return new Loaded(build(server, files), build(client, files), modified);
    } catch (IllegalArgumentException | SSLException e) {
      throw new IOException(
          "Cannot set up TLS: %s. Give PEM files, and a key with no passphrase."
              .formatted(e.getMessage()),
          e);
    }
  }

  private static SslContext build(SslContextBuilder builder, TlsFiles files) throws SSLException {
    Path authorities = files.authorities();
    return (authorities == null ? builder : builder.trustManager(authorities.toFile()))
        .sslProvider(OpenSsl.isAvailable() ? SslProvider.OPENSSL : SslProvider.JDK)
        .protocols("TLSv1.3", "TLSv1.2")
        .ciphers(CIPHERS)
        .sessionCacheSize(MAX_SESSIONS)
        .build();
  }

  private static List<FileTime> modificationTimes(TlsFiles files) throws IOException {
    List<FileTime> times = new ArrayList<>();
    for (Path file : Arrays.asList(files.certificate(), files.key(), files.authorities())) {
      if (file != null) {
        times.add(Files.getLastModifiedTime(file));
      }
    }
    return times;
  }
}
