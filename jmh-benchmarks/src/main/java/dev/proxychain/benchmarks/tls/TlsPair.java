package dev.proxychain.benchmarks.tls;

import dev.proxychain.identity.internal.trust.TestAuthority;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Instant;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;

/** A client and a server under one throwaway CA. */
final class TlsPair {
  private static final String HOST = "proxy.example.com";
  private static final int PORTS = 65_535;

  final TlsEnd client;
  final TlsEnd server;
  private final String protocol;
  private final String cipherSuite;
  private int port = 1;

  TlsPair(String cipherSuite, String keyType) throws GeneralSecurityException, IOException {
    Instant now = Instant.now();
    TestAuthority root = TestAuthority.root("Benchmark root", now);
    this.client =
        new TlsEnd(root, root.issue("phone.example.com", TestAuthority.keyPair(keyType), now));
    this.server = new TlsEnd(root, root.issue(HOST, TestAuthority.keyPair(keyType), now));
    this.cipherSuite = cipherSuite;
    // Only the names of TLS 1.2 include a key exchange.
    this.protocol = cipherSuite.contains("_WITH_") ? "TLSv1.2" : "TLSv1.3";
    client.context.getClientSessionContext().setSessionCacheSize(PORTS / 100);
  }

  /** Connects anew, and fails the run unless the handshake was of this kind. */
  void connect(Handshake kind) throws SSLException {
    // A client resumes only with a host and port that it remembers.
    if (kind != Handshake.RESUMED) {
      port = port % PORTS + 1;
    }
    client.begin(this::clientEngine);
    server.begin(context -> serverEngine(context, kind == Handshake.MUTUAL));
    boolean talking = true;
    while (talking) {
      talking = client.advance(server);
      talking |= server.advance(client);
    }
    int validated = client.trust.takeCount() + server.trust.takeCount();
    if (validated != kind.certificates || !isConnected(client) || !isConnected(server)) {
      throw new SSLException("This was no " + kind + " handshake with " + cipherSuite);
    }
  }

  private boolean isConnected(TlsEnd end) {
    return end.engine().getHandshakeStatus() == SSLEngineResult.HandshakeStatus.NOT_HANDSHAKING
        && end.engine().getSession().getCipherSuite().equals(cipherSuite);
  }

  private SSLEngine clientEngine(SSLContext context) {
    var parameters = new SSLParameters(new String[] {cipherSuite}, new String[] {protocol});
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    SSLEngine engine = context.createSSLEngine(HOST, port);
    engine.setUseClientMode(true);
    engine.setSSLParameters(parameters);
    return engine;
  }

  private static SSLEngine serverEngine(SSLContext context, boolean mutual) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    engine.setNeedClientAuth(mutual);
    return engine;
  }
}
