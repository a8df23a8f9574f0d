package dev.proxychain.examples.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged proxy on [::], on an isolated machine with several addresses. */
class WildcardInteropIT {
  private static final List<String> ADDRESSES = List.of("192.0.2.1", "2001:db8:0:0:0:0:0:1");

  @Test
  void repliesLeaveFromTheAddressThatWasAsked(@TempDir Path folder) {
    try (Programs network = Programs.isolated(folder)) {
      ADDRESSES.forEach(address -> network.start("ip address add " + address + " dev lo").done());
      List<String> jar = Programs.java(Path.of("target/proxychain-proxy.jar"));
      String run =
          "run --auth none --domain example.com --warm-up=0 --listen udp://[::]:5060 --advertise sip.example.com";
      network.start(jar, Programs.words(run)).await("^ready ");

      String classes = System.getProperty("java.class.path");
      List<String> asker = List.of(jar.get(0), "-cp", classes, Asker.class.getName());

      assertThat(network.start(asker, ADDRESSES).done().lines()).isEqualTo(ADDRESSES);
    }
  }

  /** Asks each address from loopback, and prints where the reply came from. */
  static final class Asker {
    private Asker() {}

    public static void main(String[] addresses) throws IOException {
      for (String address : addresses) {
        InetAddress loopback = InetAddress.getByName(address.contains(":") ? "::1" : "127.0.0.1");
        try (var socket = new DatagramSocket(5070, loopback)) {
          socket.setSoTimeout((int) Program.PATIENCE.toMillis());
          byte[] request = TextRequest.of("MESSAGE", "alice", "wildcard").bytes();
          socket.send(
              new DatagramPacket(request, request.length, InetAddress.getByName(address), 5060));
          var reply = new DatagramPacket(new byte[2000], 2000);
          socket.receive(reply);
          System.out.println(reply.getAddress().getHostAddress());
        }
      }
    }
  }
}
