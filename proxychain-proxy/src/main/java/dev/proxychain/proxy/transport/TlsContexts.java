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
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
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

  private record Loaded(
      SslContext server,
      SslContext forBrowsers,
      SslContext client,
      @Nullable ClientCertificates clients,
      List<FileTime> modified,
      Instant expiry) {}

  private final TlsFiles files;
  private volatile Loaded loaded;

  TlsContexts(TlsFiles files) throws IOException {
    this.files = files;
    this.loaded = load(files);
  }

  Instant expiry() {
    return loaded.expiry;
  }

  SslHandler accepting(ByteBufAllocator allocator, Transport transport) {
    SslContext context = transport.isWebSocket() ? loaded.forBrowsers : loaded.server;
    return withTimeout(context.newHandler(allocator));
  }

  /** Returns the names in a client's certificate; none unless our authorities vouch for it. */
  Set<String> namesOfClient(SSLSession session) {
    ClientCertificates clients = loaded.clients;
    return clients != null && clients.vouchFor(session) ? CertificateNames.of(session) : Set.of();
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
    Path authorities = files.authorities();
    try {
      Instant expiry = TrialHandshake.requirePair(files.certificate(), files.key());
      // Names are checked by SIP's rules after the handshake, not by those of HTTPS during it.
      SslContextBuilder client =
          SslContextBuilder.forClient()
              .keyManager(certificate, key)
              .endpointIdentificationAlgorithm(null);
      SslContextBuilder server = SslContextBuilder.forServer(certificate, key);
      if (authorities == null) {
        SslContext anonymous = build(server);
        return new Loaded(anonymous, anonymous, build(client), null, modified, expiry);
      }
      SslContext dialling = build(client.trustManager(authorities.toFile()));
      var clients = new ClientCertificates(authorities);
      if (files.requiresClientCertificate()) {
        SslContext mutual =
            build(server.clientAuth(ClientAuth.REQUIRE).trustManager(authorities.toFile()));
        return new Loaded(mutual, mutual, dialling, clients, modified, expiry);
      }
      // A browser that is asked for a certificate may prompt its user, or give up.
      SslContext forBrowsers = build(server);
      SslContext asking = build(server.clientAuth(ClientAuth.OPTIONAL).trustManager(clients));
      return new Loaded(asking, forBrowsers, dialling, clients, modified, expiry);
    } catch (IllegalArgumentException | SSLException e) {
      throw new IOException(
          "Cannot set up TLS: %s. Give PEM files, and a key with no passphrase."
              .formatted(e.getMessage()),
          e);
    }
  }

  private static SslContext build(SslContextBuilder builder) throws SSLException {
    return builder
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
