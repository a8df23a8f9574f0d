package dev.proxychain.identity.internal.fetch;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * One blocking fetch. Every hop is dialled through the guard, and HTTP is spoken on that socket.
 */
public final class HttpGet {
  /**
   * What one fetch may do.
   *
   * @param shaken whether SHAKEN's rules hold for the URL. Its ports do not bind the private
   *     addresses that the operator has allowed
   */
  public record Limits(boolean allowHttp, int maxBytes, int maxRedirects, boolean shaken) {}

  private final GuardedDialer dialer;
  private final @Nullable SSLContext tls;

  public HttpGet(GuardedDialer dialer, @Nullable SSLContext tls) {
    this.dialer = dialer;
    this.tls = tls;
  }

  Download fetch(URI first, Limits limits, Deadline deadline) throws IOException {
    URI url = first;
    for (int redirects = 0; redirects <= limits.maxRedirects(); redirects++) {
      boolean secure = isSecure(url, limits);
      if (limits.shaken()) {
        ShakenUrl.requireOnlyAPath(url);
      }
      boolean anyPublic = !limits.shaken() || ShakenUrl.hasUsualPort(url);
      String host = url.getHost().replaceAll("[\\[\\]]", "");
      int port = url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80;
      try (Socket plain = dialer.dial(host, port, anyPublic, deadline)) {
        deadline.watch(plain);
        Socket socket = secure ? startTls(plain, host, port) : plain;
        Exchange.Answer answer = Exchange.get(socket, url, limits.maxBytes());
        if (answer instanceof Exchange.Found found) {
          return found.download();
        }
        String location = ((Exchange.Moved) answer).location();
        url = new URI(url.resolve(new URI(location)).toASCIIString());
      } catch (URISyntaxException e) {
        throw new IOException("it redirects to a malformed URL", e);
      }
    }
    throw new IOException(
        limits.shaken()
            ? "it redirects, which SHAKEN does not allow"
            : "it redirects more than " + limits.maxRedirects() + " times");
  }

  private static boolean isSecure(URI url, Limits limits) throws IOException {
    boolean secure = "https".equalsIgnoreCase(url.getScheme());
    if (!secure && !(limits.allowHttp() && "http".equalsIgnoreCase(url.getScheme()))) {
      throw new IOException("only https" + (limits.allowHttp() ? " or http" : "") + " is allowed");
    }
    if (url.getHost() == null || url.getRawUserInfo() != null || url.getPort() > 65535) {
      throw new IOException("the URL needs a host, a valid port and no user name");
    }
    return secure;
  }

  private Socket startTls(Socket plain, String host, int port) throws IOException {
    var factory = tls != null ? tls.getSocketFactory() : SSLSocketFactory.getDefault();
    var socket = (SSLSocket) ((SSLSocketFactory) factory).createSocket(plain, host, port, true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }
}
