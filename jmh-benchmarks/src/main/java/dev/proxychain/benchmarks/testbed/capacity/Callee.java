package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.rig.Daemon;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;

/** The proxy's upstream. It answers every request with 200. */
final class Callee implements AutoCloseable {
  private final DatagramSocket socket = new DatagramSocket(Testbed.loopback(0));
  private final String address = Testbed.LOOPBACK + ":" + socket.getLocalPort();

  Callee() throws IOException {
    Daemon.start("callee", this::answer);
  }

  /** Returns the proxy's option that sends calls here. */
  String asUpstream() {
    return "--upstream=udp://" + address;
  }

  private void answer() throws IOException {
    while (true) {
      DatagramPacket packet = SipMessage.newPacket();
      socket.receive(packet);
      SipMessage request = SipMessage.parse(packet);
      String to = request.header("To");
      if (!to.isEmpty() && !request.method().equals("ACK")) {
        new SipMessage(
                "SIP/2.0 200 OK", request.named("Via", "Record-Route", "From", "Call-ID", "CSeq"))
            .plus("To", to.contains(";tag=") ? to : to + ";tag=callee")
            .plus("Contact", "<sip:callee@" + address + ">")
            .send(socket, packet.getSocketAddress());
      }
    }
  }

  @Override
  public void close() {
    socket.close();
  }
}
