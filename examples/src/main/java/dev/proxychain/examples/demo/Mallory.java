package dev.proxychain.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.examples.phone.WireTap;
import dev.proxychain.runtime.HostPort;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;

/** The demo's attacker: a bare socket that reuses what it has overheard. */
final class Mallory implements AutoCloseable {
  static final String NAME = "Mallory";

  private final DatagramSocket socket =
      new DatagramSocket(HostPort.resolve(HostPort.parse(Stage.HOST + ":0")));
  private final WireTap tap;
  private final String peer;

  private record Received(Datagram message, InetSocketAddress source) {}

  Mallory(String peer, WireTap tap) throws IOException {
    this.peer = peer;
    this.tap = tap;
    socket.setSoTimeout((int) Stage.PATIENCE.toMillis());
  }

  InetSocketAddress address() {
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  /** Sends an overheard INVITE as a new transaction of her own, and returns the final status. */
  int replay(String invite, InetSocketAddress proxy) throws IOException {
    String via =
        "Via: SIP/2.0/UDP %s:%d;branch=z9hG4bK%s"
            .formatted(Stage.HOST, socket.getLocalPort(), UUID.randomUUID());
    String own =
        invite.replaceAll("(?m)^Via: .*\r\n", "").replaceFirst("\r\n", "\r\n" + via + "\r\n");
    send(own, proxy);
    Datagram response = receive(message -> message.status() >= 200).message;
    String target = own.split(" ", 3)[1];
    String sequence = response.lines("CSeq").get(0).replace("INVITE", "ACK");
    send(follow(response, "ACK " + target + " SIP/2.0", "", sequence, "Max-Forwards: 70"), proxy);
    return response.status();
  }

  /** Answers the next INVITE with an overheard challenge, and waits for the ACK. */
  void poseAsProxy(String challengeLine) throws IOException {
    Received invite = receive(message -> message.is("INVITE"));
    String sequence = invite.message.lines("CSeq").get(0);
    String start = "SIP/2.0 407 Proxy Authentication Required";
    send(follow(invite.message, start, ";tag=mallory", sequence, challengeLine), invite.source);
    receive(message -> message.is("ACK"));
  }

  /** Writes a message in the same transaction as an earlier one. */
  private static String follow(Datagram earlier, String start, String toSuffix, String... headers) {
    List<String> lines = new ArrayList<>(List.of(start));
    List.of("Via", "From", "Call-ID").forEach(name -> lines.addAll(earlier.lines(name)));
    lines.add(earlier.lines("To").get(0) + toSuffix);
    lines.addAll(List.of(headers));
    return String.join("\r\n", lines) + "\r\nContent-Length: 0\r\n\r\n";
  }

  private void send(String text, InetSocketAddress destination) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    tap.onDatagram(true, text);
    socket.send(new DatagramPacket(bytes, bytes.length, destination));
  }

  private Received receive(Predicate<Datagram> wanted) throws IOException {
    while (true) {
      var packet = new DatagramPacket(new byte[65_535], 65_535);
      socket.receive(packet);
      var message =
          new Datagram(peer, NAME, new String(packet.getData(), 0, packet.getLength(), UTF_8));
      tap.onDatagram(false, message.text());
      if (wanted.test(message)) {
        return new Received(message, (InetSocketAddress) packet.getSocketAddress());
      }
    }
  }

  @Override
  public void close() {
    socket.close();
  }
}
