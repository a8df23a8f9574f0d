package dev.proxychain.proxy.transport;

import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * Judges a client's certificate after the handshake and not during it, because a desk phone shows
 * its maker's to whoever asks. The handshake still proves that the client has the key.
 */
final class ClientCertificates extends X509ExtendedTrustManager {
  /** Reads the file just as Netty does for a handshake, which it offers only to subclasses. */
  private abstract static class Netty extends SslContext {
    static TrustManagerFactory trusting(Path file) throws GeneralSecurityException, IOException {
      return buildTrustManagerFactory(file.toFile(), null, null);
    }
  }

  private final X509TrustManager authorities;

  ClientCertificates(Path authoritiesFile) throws IOException {
    try {
      this.authorities = (X509TrustManager) Netty.trusting(authoritiesFile).getTrustManagers()[0];
    } catch (GeneralSecurityException e) {
      throw new IOException("Cannot use the authorities in " + authoritiesFile, e);
    }
  }

  /** Returns whether the authorities vouch for the client of this session, new or resumed. */
  boolean vouchFor(SSLSession session) {
    try {
      Certificate[] shown = session.getPeerCertificates();
      X509Certificate[] chain = Arrays.copyOf(shown, shown.length, X509Certificate[].class);
      authorities.checkClientTrusted(chain, chain[0].getPublicKey().getAlgorithm());
      return true;
    } catch (SSLPeerUnverifiedException | CertificateException e) {
      return false;
    }
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return authorities.getAcceptedIssuers();
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) {}

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    throw new CertificateException("Only clients are judged here");
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
      throws CertificateException {
    checkServerTrusted(chain, type);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
      throws CertificateException {
    checkServerTrusted(chain, type);
  }
}
