package dev.proxychain.benchmarks.testbed.sipp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** UDP ports of loopback, for programs that neither pick their own nor say when they listen. */
final class UdpPorts {
  private static final int MAX_TRIES = 100;
  private static final int MAX_PORT = 65_535;
  private static final int PROBE_MILLIS = 10;
  private static final String PROBE =
      """
      OPTIONS sip:%1$s SIP/2.0
      Via: SIP/2.0/UDP %2$s:%3$s;branch=z9hG4bK-probe
      Max-Forwards: 70
      From: <sip:%4$s@%1$s>;tag=probe
      To: <sip:%1$s>
      Call-ID: probe
      CSeq: 1 OPTIONS
      Content-Length: 0

      """;

  private UdpPorts() {}

  /** Returns the first of this many consecutive free ports. */
  static int free(int count) throws IOException {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      try (var first = new DatagramSocket(Testbed.loopback(0))) {
        int port = first.getLocalPort();
        if (port + count <= MAX_PORT
            && Collections.disjoint(
                bound(), IntStream.range(port + 1, port + count).boxed().toList())) {
          return port;
        }
      }
    }
    throw new Failure("Found no " + count + " consecutive free UDP ports");
  }

  static void awaitBound(Testbed testbed, Child process, int port) throws Exception {
    await(testbed, process, port, () -> bound().contains(port));
  }

  /** Waits for any response to an OPTIONS. A server may bind its port long before it reads. */
  static void awaitSipAnswer(Testbed testbed, Child process, int port) throws Exception {
    try (var socket = new DatagramSocket(Testbed.loopback(0))) {
      socket.setSoTimeout(PROBE_MILLIS);
      byte[] probe =
          PROBE
              .formatted(
                  ServerHome.REALM, Testbed.LOOPBACK, socket.getLocalPort(), ServerHome.username(0))
              .replace("\n", "\r\n")
              .getBytes(UTF_8);
      var packet = new DatagramPacket(probe, probe.length, Testbed.loopback(port));
      await(testbed, process, port, () -> isAnswered(socket, packet));
    }
  }

  private static boolean isAnswered(DatagramSocket socket, DatagramPacket probe)
      throws IOException {
    socket.send(probe);
    try {
      socket.receive(new DatagramPacket(new byte[1], 1));
      return true;
    } catch (SocketTimeoutException notYet) {
      return false;
    }
  }

  private static void await(Testbed testbed, Child process, int port, Callable<Boolean> listens)
      throws Exception {
    testbed.await("a listener on UDP port " + port, () -> process.hasEnded() || listens.call());
    if (process.hasEnded()) {
      throw process.failure();
    }
  }

  private static Set<Integer> bound() throws IOException {
    Set<Integer> ports = new HashSet<>();
    for (Path table : List.of(Path.of("/proc/net/udp"), Path.of("/proc/net/udp6"))) {
      if (Files.exists(table)) {
        // A row starts "12: 0100007F:13C4", with the local port in hexadecimal.
        Files.readAllLines(table).stream()
            .skip(1)
            .map(row -> Integer.parseInt(row.strip().split("[: ]+", -1)[2], 16))
            .forEach(ports::add);
      }
    }
    return ports;
  }
}
