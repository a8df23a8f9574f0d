package dev.proxychain.benchmarks.tls;

import dev.proxychain.identity.internal.trust.TestAuthority;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.function.Function;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;

/** One end of a connection in memory, with its own context, which times its own handshake work. */
final class TlsEnd {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final char[] STORE_PASSWORD = "throwaway".toCharArray();
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  /** Records from the other end, not yet read. */
  final ByteBuffer inbound = ByteBuffer.allocate(BUFFER_BYTES);

  final ByteBuffer plaintext = ByteBuffer.allocate(BUFFER_BYTES);
  final SSLContext context = SSLContext.getInstance("TLS");
  final CountingTrust trust;
  private SSLEngine engine;
  private long nanos;

  TlsEnd(TestAuthority root, TestAuthority own) throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry(
        "own", own.key(), STORE_PASSWORD, own.chain().toArray(X509Certificate[]::new));
    // This kind decrypts the key once, and not for every handshake.
    var keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, STORE_PASSWORD);
    this.trust = new CountingTrust(root.certificate());
    context.init(keys.getKeyManagers(), new TrustManager[] {trust}, null);
    this.engine = context.createSSLEngine();
  }

  SSLEngine engine() {
    return engine;
  }

  /** Returns the time spent on the last handshake. */
  long nanos() {
    return nanos;
  }

  void begin(Function<SSLContext, SSLEngine> factory) throws SSLException {
    long start = System.nanoTime();
    inbound.clear();
    engine = factory.apply(context);
    engine.beginHandshake();
    nanos = System.nanoTime() - start;
  }

  /** Works until it must wait for the peer, and returns whether there was anything to do. */
  boolean advance(TlsEnd peer) throws SSLException {
    long start = System.nanoTime();
    boolean advanced = false;
    while (step(peer)) {
      advanced = true;
    }
    nanos += System.nanoTime() - start;
    return advanced;
  }

  private boolean step(TlsEnd peer) throws SSLException {
    switch (engine.getHandshakeStatus()) {
      case NEED_TASK -> engine.getDelegatedTask().run();
      case NEED_WRAP -> send(NOTHING, peer);
      default -> {
        if (inbound.position() == 0) {
          return false;
        }
        receive();
      }
    }
    return true;
  }

  SSLEngineResult send(ByteBuffer message, TlsEnd peer) throws SSLException {
    return requireOk(engine.wrap(message, peer.inbound));
  }

  /** Reads one record into {@link #plaintext}. */
  SSLEngineResult receive() throws SSLException {
    SSLEngineResult result = engine.unwrap(inbound.flip(), plaintext.clear());
    inbound.compact();
    return requireOk(result);
  }

  private static SSLEngineResult requireOk(SSLEngineResult result) throws SSLException {
    if (result.getStatus() != SSLEngineResult.Status.OK) {
      throw new SSLException("The engine reports " + result.getStatus());
    }
    return result;
  }
}
