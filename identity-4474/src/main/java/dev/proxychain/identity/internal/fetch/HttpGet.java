package dev.proxychain.identity.internal.fetch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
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
 * One blocking GET. The JDK's clients look names up themselves, so they cannot be held to an
 * address that has been checked.
 */
public final class HttpGet {
  /** What one fetch may do. */
  public record Limits(boolean allowHttp, int maxBytes, int maxRedirects) {}

  private final GuardedDialer dialer;
  private final @Nullable SSLContext tls;

  public HttpGet(GuardedDialer dialer, @Nullable SSLContext tls) {
    this.dialer = dialer;
    this.tls = tls;
  }

  byte[] fetch(URI first, Limits limits, Deadline deadline) throws IOException {
    URI url = first;
    for (int redirects = 0; redirects <= limits.maxRedirects(); redirects++) {
      boolean secure = isSecure(url, limits);
      String host = url.getHost().replaceAll("[\\[\\]]", "");
      int port = url.getPort() >= 0 ? url.getPort() : secure ? 443 : 80;
      try (Socket plain = dialer.dial(host, port, deadline)) {
        deadline.watch(plain);
        Socket socket = secure ? startTls(plain, host, port) : plain;
        socket.getOutputStream().write(request(url));
        var response = new HttpResponse(new BufferedInputStream(socket.getInputStream()));
        String location = response.redirect();
        if (location == null) {
          return response.body(limits.maxBytes());
        }
        url = new URI(url.resolve(new URI(location)).toASCIIString());
      } catch (URISyntaxException e) {
        throw new IOException("it redirects to a malformed URL", e);
      }
    }
    throw new IOException("it redirects more than " + limits.maxRedirects() + " times");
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

  private static byte[] request(URI url) {
    String path = url.getRawPath().isEmpty() ? "/" : url.getRawPath();
    String query = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
    return String.join(
            "\r\n",
            "GET " + path + query + " HTTP/1.1",
            "Host: " + url.getRawAuthority(),
            "User-Agent: Proxychain",
            "Accept: */*",
            "Connection: close",
            "",
            "")
        .getBytes(US_ASCII);
  }
}
