package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.testing.conformance.UdpPeer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets a {@link UdpPeer} speak over a connection: datagrams go into it, and messages come out. */
final class Bridge implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("Content-Length: (\\d+)");

  private final Socket connection;
  private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());

  private interface Pump {
    void once() throws IOException;
  }

  Bridge(Socket connection, UdpPeer peer) throws IOException {
    this.connection = connection;
    var in = new BufferedInputStream(connection.getInputStream());
    untilClosed(
        () -> {
          byte[] message = readMessage(in).getBytes(UTF_8);
          socket.send(new DatagramPacket(message, message.length, peer.address()));
        });
    untilClosed(
        () -> {
          var packet = new DatagramPacket(new byte[65_535], 65_535);
          socket.receive(packet);
          connection.getOutputStream().write(packet.getData(), 0, packet.getLength());
        });
  }

  static String readMessage(InputStream in) throws IOException {
    var head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    Matcher length = LENGTH.matcher(head);
    return head
        + new String(in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0), UTF_8);
  }

  InetSocketAddress address() {
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  private void untilClosed(Pump pump) {
    var thread =
        new Thread(
            () -> {
              try {
                while (true) {
                  pump.once();
                }
              } catch (IOException closed) {
                socket.close();
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    socket.close();
    connection.close();
  }
}
