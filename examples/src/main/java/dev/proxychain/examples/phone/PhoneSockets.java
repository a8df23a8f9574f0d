package dev.proxychain.examples.phone;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.examples.samples.proxy.StackSockets;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import javax.net.ssl.SSLContext;

/** A phone's sockets, which show every datagram to a {@link WireTap}. */
final class PhoneSockets extends StackSockets {
  private final WireTap tap;

  PhoneSockets(SSLContext tls, InetSocketAddress proxy, WireTap tap) {
    super(tls, proxy);
    this.tap = tap;
  }

  @Override
  public DatagramSocket createDatagramSocket(int port, InetAddress local) throws SocketException {
    return new DatagramSocket(port, local) {
      @Override
      public void send(DatagramPacket packet) throws IOException {
        tap.onDatagram(true, textOf(packet));
        super.send(packet);
      }

      @Override
      public void receive(DatagramPacket packet) throws IOException {
        super.receive(packet);
        tap.onDatagram(false, textOf(packet));
      }
    };
  }

  private static String textOf(DatagramPacket packet) {
    return new String(packet.getData(), packet.getOffset(), packet.getLength(), UTF_8);
  }
}
