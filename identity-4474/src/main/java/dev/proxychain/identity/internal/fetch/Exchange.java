package dev.proxychain.identity.internal.fetch;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ConnectionClosedException;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HeaderElement;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseParserFactory;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.hc.core5.http.message.MessageSupport;
import org.apache.hc.core5.http.protocol.HttpCoreContext;

/** One GET by Apache HttpCore, on a socket that is the caller's to close. */
final class Exchange {
  // For the status lines, the headers and the chunk sizes together.
  private static final int MAX_FRAMING_BYTES = 32 << 10;
  private static final Http1Config FRAMING =
      Http1Config.custom().setMaxLineLength(8192).setMaxHeaderCount(100).build();
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  sealed interface Answer {}

  record Moved(String location) implements Answer {}

  record Found(Download download) implements Answer {}

  private Exchange() {}

  static Answer get(Socket socket, URI url, int maxBytes) throws IOException {
    String path = url.getRawPath().isEmpty() ? "/" : url.getRawPath();
    var request =
        ClassicRequestBuilder.get()
            .setPath(url.getRawQuery() == null ? path : path + "?" + url.getRawQuery())
            .addHeader(HttpHeaders.HOST, url.getRawAuthority())
            .addHeader(HttpHeaders.USER_AGENT, "Proxychain")
            .addHeader(HttpHeaders.ACCEPT, "*/*")
            .addHeader(HttpHeaders.CONNECTION, "close")
            .build();
    // Neither this nor the response is closed, since that would read the rest of an endless body.
    var connection = new Connection(socket, (long) maxBytes + MAX_FRAMING_BYTES);
    try {
      return read(
          new HttpRequestExecutor().execute(request, connection, HttpCoreContext.create()),
          maxBytes);
    } catch (MessageConstraintException e) {
      throw tooLarge();
    } catch (ConnectionClosedException e) {
      throw new IOException("the answer was cut short", e);
    } catch (HttpException | IllegalArgumentException e) {
      throw new IOException("the answer is not HTTP, or has a malformed length", e);
    }
  }

  private static Answer read(ClassicHttpResponse response, int maxBytes) throws IOException {
    Header location = response.getFirstHeader(HttpHeaders.LOCATION);
    if (location != null && REDIRECTS.contains(response.getCode())) {
      return new Moved(location.getValue());
    }
    if (response.getCode() != 200) {
      throw new IOException("the server answered " + response.getCode());
    }
    if (response.getEntity().getContentLength() > maxBytes) {
      throw tooLarge();
    }
    InputStream body = response.getEntity().getContent();
    byte[] content = body.readNBytes(maxBytes);
    if (body.read() >= 0) {
      throw tooLarge();
    }
    return new Found(new Download(content, maxAge(response)));
  }

  private static Duration maxAge(ClassicHttpResponse response) {
    for (var all = MessageSupport.iterate(response, HttpHeaders.CACHE_CONTROL); all.hasNext(); ) {
      HeaderElement directive = all.next();
      String seconds = String.valueOf(directive.getValue());
      if (directive.getName().equalsIgnoreCase("max-age") && seconds.matches("\\d{1,12}")) {
        return Duration.ofSeconds(Long.parseLong(seconds));
      }
    }
    return Duration.ZERO;
  }

  private static IOException tooLarge() {
    return new IOException("the answer is too large");
  }

  /** HttpCore limits each line, and this the whole answer. */
  private static final class Connection extends DefaultBHttpClientConnection {
    Connection(Socket socket, long maxBytes) throws IOException {
      // Before 5.4, the default parser has no limits.
      super(FRAMING, null, null, null, null, null, new DefaultHttpResponseParserFactory(FRAMING));
      bind(
          new SocketHolder(socket) {
            @Override
            protected InputStream getInputStream(Socket bound) throws IOException {
              return new Limited(bound.getInputStream(), maxBytes);
            }
          });
    }
  }

  private static final class Limited extends FilterInputStream {
    private long left;

    Limited(InputStream in, long maxBytes) {
      super(in);
      this.left = maxBytes;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      left -= count;
      if (left < 0) {
        throw tooLarge();
      }
      return count;
    }
  }
}
