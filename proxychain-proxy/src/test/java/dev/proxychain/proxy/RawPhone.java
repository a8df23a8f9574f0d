package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;

/** A phone on any transport whose bodies are bytes, where the other mock peers have text. */
final class RawPhone implements Closeable {
  private static final int PATIENCE_MILLIS = (int) UdpPeer.PATIENCE.toMillis();

  /** A body, and the value of its Content-Type. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Body(String type, byte[] bytes) {}

  /** What each end of a call received. */
  record Received(Body byCallee, Body byCaller) {}

  private interface Wire extends Closeable {
    void send(byte[] message) throws IOException;

    byte[] receive() throws IOException;
  }

  private final String user;
  private final Endpoint proxy;
  private final Wire wire;

  RawPhone(String user, Endpoint proxy, SSLContext tls) throws IOException {
    this.user = user;
    this.proxy = proxy;
    this.wire =
        switch (proxy.transport()) {
          case UDP -> datagrams(proxy);
          case TCP -> stream(new Socket(proxy.host(), proxy.port()));
          case TLS -> stream(tls.getSocketFactory().createSocket(proxy.host(), proxy.port()));
          case WS, WSS -> new Frames(proxy, tls);
        };
  }

  /** Registers the callee and calls it, with a body each way. The proxy must not challenge. */
  Received call(RawPhone callee, Body offer, Body answer) throws IOException {
    callee.send(callee.head("REGISTER"), new Body("text/plain", new byte[0]));
    assertThat(callee.take(text -> text.startsWith("SIP/2.0 ")).text()).startsWith("SIP/2.0 200");
    send(head("INVITE"), offer);
    TextRequest invite = callee.take(text -> text.startsWith("INVITE "));
    var ok = new StringBuilder("SIP/2.0 200 OK\r\n");
    for (String name : List.of("Via", "From", "To", "Call-ID", "CSeq")) {
      invite.headers(name).forEach(value -> ok.append(name + ": " + value + "\r\n"));
    }
    callee.send(ok.toString(), answer);
    return new Received(bodyOf(invite), bodyOf(take(text -> text.startsWith("SIP/2.0 200"))));
  }

  private String head(String method) {
    String text =
        TextRequest.of(method, user, UUID.randomUUID().toString())
            .replace(
                "UDP 127.0.0.1:5070", proxy.transport() + " " + NatPhone.UNREACHABLE + ";rport")
            .replace("127.0.0.1:5070", NatPhone.UNREACHABLE)
            .text();
    return text.substring(0, text.indexOf("Content-Length"));
  }

  private void send(String head, Body body) throws IOException {
    String rest = "Content-Type: %s\r\nContent-Length: %d\r\n\r\n";
    String text = head + rest.formatted(body.type, body.bytes.length);
    wire.send((text + new String(body.bytes, ISO_8859_1)).getBytes(ISO_8859_1));
  }

  // ISO 8859-1 has a character for each byte.
  private TextRequest take(Predicate<String> wanted) throws IOException {
    while (true) {
      String text = new String(wire.receive(), ISO_8859_1);
      if (wanted.test(text)) {
        return new TextRequest(text);
      }
    }
  }

  private static Body bodyOf(TextRequest message) {
    String body = message.text().substring(message.text().indexOf("\r\n\r\n") + 4);
    assertThat(message.headers("Content-Length")).containsExactly("" + body.length());
    return new Body(message.headers("Content-Type").get(0), body.getBytes(ISO_8859_1));
  }

  private static Wire datagrams(Endpoint proxy) throws IOException {
    var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
    socket.connect(new InetSocketAddress(proxy.host(), proxy.port()));
    socket.setSoTimeout(PATIENCE_MILLIS);
    return new Wire() {
      @Override
      public void send(byte[] message) throws IOException {
        socket.send(new DatagramPacket(message, message.length));
      }

      @Override
      public byte[] receive() throws IOException {
        var packet = new DatagramPacket(new byte[65_535], 65_535);
        socket.receive(packet);
        return Arrays.copyOf(packet.getData(), packet.getLength());
      }

      @Override
      public void close() {
        socket.close();
      }
    };
  }

  private static Wire stream(Socket socket) throws IOException {
    socket.setSoTimeout(PATIENCE_MILLIS);
    InputStream in = socket.getInputStream();
    return new Wire() {
      @Override
      public void send(byte[] message) throws IOException {
        socket.getOutputStream().write(message);
      }

      @Override
      public byte[] receive() throws IOException {
        var head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
          int next = in.read();
          if (next < 0) {
            throw new EOFException();
          }
          head.append((char) next);
        }
        String length = new TextRequest(head.toString()).headers("Content-Length").get(0);
        byte[] body = in.readNBytes(Integer.parseInt(length));
        return (head + new String(body, ISO_8859_1)).getBytes(ISO_8859_1);
      }

      @Override
      public void close() throws IOException {
        socket.close();
      }
    };
  }

  /** Fails on a body that is not UTF-8 in a text frame, as a browser does. */
  private static final class Frames implements Wire, WebSocket.Listener {
    private final BlockingQueue<byte[]> messages = new LinkedBlockingQueue<>();
    private final ByteArrayOutputStream parts = new ByteArrayOutputStream();
    private final WebSocket socket;

    Frames(Endpoint proxy, SSLContext tls) {
      URI server = URI.create(proxy.transport().token() + "://localhost:" + proxy.port());
      HttpClient client = HttpClient.newBuilder().sslContext(tls).build();
      socket = client.newWebSocketBuilder().subprotocols("sip").buildAsync(server, this).join();
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
      return onBinary(from, UTF_8.encode(part.toString()), last);
    }

    @Override
    public CompletionStage<?> onBinary(WebSocket from, ByteBuffer part, boolean last) {
      byte[] bytes = new byte[part.remaining()];
      part.get(bytes);
      parts.writeBytes(bytes);
      if (last) {
        messages.add(parts.toByteArray());
        parts.reset();
      }
      from.request(1);
      return null;
    }

    @Override
    public void send(byte[] message) {
      socket.sendBinary(ByteBuffer.wrap(message), true).join();
    }

    @Override
    public byte[] receive() {
      await().atMost(UdpPeer.PATIENCE).pollDelay(Duration.ZERO).until(() -> !messages.isEmpty());
      return messages.remove();
    }

    @Override
    public void close() {
      socket.abort();
    }
  }

  @Override
  public void close() throws IOException {
    wire.close();
  }
}
