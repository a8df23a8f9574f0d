package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A connection that sends one request after another, and keeps nothing of the answers. */
final class Flood implements AutoCloseable {
  private static final int MAX_REQUESTS = 600_000;
  private static final int BATCH = 20;
  private static final TextRequest PING =
      TextRequest.of("OPTIONS", "ping", "ping").replace("OPTIONS sip:bob@", "OPTIONS sip:");

  /** What makes a request large, in bytes or once it is parsed. */
  enum Bulk {
    NONE("Subject", "none"),
    TEXT("Subject", "x".repeat(31_000)),
    VIAS("Via", "a/b/c d" + ",a/b/c d".repeat(2000)),
    PARAMETERS("Route", "<sip:" + "x".repeat(25_000) + "@a;lr>" + ";a".repeat(2000));

    private final String name;
    private final String value;

    Bulk(String name, String value) {
      this.name = name;
      this.value = value;
    }

    TextRequest addedTo(TextRequest request) {
      return request.with(name, value);
    }
  }

  private final Socket socket = new Socket();
  private final InputStream in;

  Flood(InetSocketAddress proxy) throws IOException {
    socket.setSoTimeout((int) UdpPeer.PATIENCE.toMillis());
    socket.setTcpNoDelay(true);
    socket.connect(proxy);
    in = new BufferedInputStream(socket.getInputStream());
  }

  /** Returns about how many requests were taken before the first 503. */
  int untilRefused(IntFunction<TextRequest> requests) throws IOException {
    for (int sent = 0; sent < MAX_REQUESTS; sent += BATCH) {
      var batch = new ByteArrayOutputStream();
      IntStream.range(sent, sent + BATCH).forEach(n -> batch.writeBytes(requests.apply(n).bytes()));
      batch.writeBytes(PING.bytes());
      batch.writeTo(socket.getOutputStream());
      if (isRefusedBeforeThePing()) {
        return sent;
      }
    }
    throw new AssertionError("Nothing was refused");
  }

  private boolean isRefusedBeforeThePing() throws IOException {
    while (true) {
      String response = Bridge.readMessage(in);
      assertThat(response.substring(0, 12)).matches("SIP/2.0 (100|200|503) ");
      if (response.startsWith("SIP/2.0 503")) {
        assertThat(response).contains("\r\nRetry-After: ");
        return true;
      }
      if (response.contains("\r\nCall-ID: ping\r\n")) {
        return false;
      }
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
