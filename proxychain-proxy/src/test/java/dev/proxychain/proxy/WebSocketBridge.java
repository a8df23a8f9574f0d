package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.testing.conformance.UdpPeer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/**
 * Lets a {@link UdpPeer} speak over the JDK's WebSocket client, as {@link Bridge} does over TCP.
 */
final class WebSocketBridge implements WebSocket.Listener, AutoCloseable {
  final CompletableFuture<Integer> closeStatus = new CompletableFuture<>();
  final WebSocket connection;

  private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
  private final StringBuilder parts = new StringBuilder();
  private final UdpPeer peer;

  WebSocketBridge(WebSocket.Builder client, URI server, UdpPeer peer) throws IOException {
    this.peer = peer;
    this.connection = client.subprotocols("sip").buildAsync(server, this).join();
    var thread = new Thread(this::pump);
    thread.setDaemon(true);
    thread.start();
  }

  private void pump() {
    try {
      while (true) {
        var packet = new DatagramPacket(new byte[65_535], 65_535);
        socket.receive(packet);
        connection
            .sendText(new String(packet.getData(), 0, packet.getLength(), UTF_8), true)
            .join();
      }
    } catch (IOException | CompletionException closed) {
      socket.close();
    }
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
    parts.append(part);
    if (last) {
      byte[] message = parts.toString().getBytes(UTF_8);
      parts.setLength(0);
      try {
        socket.send(new DatagramPacket(message, message.length, peer.address()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    from.request(1);
    return null;
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    closeStatus.complete(status);
    return null;
  }

  InetSocketAddress address() {
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  @Override
  public void close() {
    socket.close();
    connection.abort();
  }
}
