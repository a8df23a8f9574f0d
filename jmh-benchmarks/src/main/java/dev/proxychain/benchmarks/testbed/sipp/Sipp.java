package dev.proxychain.benchmarks.testbed.sipp;

import static java.util.Objects.requireNonNull;

import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** SIPp at both ends of the calls: one callee, and a new caller for each series. */
final class Sipp implements AutoCloseable {
  // Long enough for four retransmissions.
  private static final int PATIENCE_SECONDS = 8;
  // SIP, control, audio, a gap, and video, which SIPp puts two above audio.
  private static final int PORTS = 5;
  private static final int SOCKET_BUFFER_BYTES = 4 << 20;

  private final Testbed testbed;
  private final Path folder;
  private final int calleePort;
  private final Child callee;

  /** Calls that are under way. */
  record Series(Child caller, Path log) {
    /** Waits for the last call to end. */
    CallLog finish() throws Exception {
      // Status 1 says that some calls failed, which the log shows.
      if (caller.awaitStatus() > 1) {
        throw caller.failure();
      }
      return CallLog.parse(Files.readAllLines(log));
    }
  }

  Sipp(Testbed testbed, int users) throws Exception {
    this.testbed = testbed;
    folder = Files.createDirectories(testbed.file("sipp"));
    for (String scenario : List.of("uac.xml", "uas.xml")) {
      try (InputStream in = requireNonNull(Sipp.class.getResourceAsStream(scenario))) {
        Files.copy(in, folder.resolve(scenario));
      }
    }
    List<String> accounts = new ArrayList<>(List.of("SEQUENTIAL"));
    for (int index = 0; index < users; index++) {
      accounts.add(
          "%1$s;[authentication username=%1$s password=%2$s]"
              .formatted(ServerHome.username(index), ServerHome.password(index)));
    }
    Files.write(folder.resolve("users.csv"), accounts);
    calleePort = UdpPorts.free(PORTS);
    callee = start("uas.xml", calleePort, List.of());
    UdpPorts.awaitBound(testbed, callee, calleePort);
  }

  Endpoint callee() {
    return new Endpoint(Transport.UDP, Testbed.LOOPBACK, calleePort);
  }

  /** Starts calls at a fixed rate whatever the replies, from each user in turn. */
  Series call(ProxyUnderTest proxy, int perSecond, int calls) throws IOException {
    if (callee.hasEnded()) {
      throw callee.failure();
    }
    Path log = Files.createTempFile(folder, "calls", ".log");
    String target = "callee@" + Testbed.LOOPBACK + ":" + calleePort;
    List<String> args = new ArrayList<>();
    add(args, "-inf", folder.resolve("users.csv"), "-key", "realm", ServerHome.REALM);
    add(args, "-key", "target", target, "-auth_uri", target);
    // Without -l, SIPp slows down when calls pile up.
    add(args, "-r", perSecond, "-m", calls, "-l", calls);
    add(args, "-timeout", (calls / perSecond + 4 * PATIENCE_SECONDS) + "s");
    add(args, "-trace_logs", "-log_file", log, Testbed.LOOPBACK + ":" + proxy.port());
    return new Series(start("uac.xml", UdpPorts.free(PORTS), args), log);
  }

  private Child start(String scenario, int port, List<String> more) {
    List<String> command = new ArrayList<>();
    add(command, "sipp", "-sf", folder.resolve(scenario), "-nostdin");
    // SIPp would open its control and media ports on other addresses.
    add(command, "-i", Testbed.LOOPBACK, "-p", port, "-bind_local");
    add(command, "-ci", Testbed.LOOPBACK, "-cp", port + 1);
    add(command, "-mi", Testbed.LOOPBACK, "-mp", port + 2);
    add(command, "-buff_size", SOCKET_BUFFER_BYTES, "-timer_resol", 1);
    add(command, "-recv_timeout", PATIENCE_SECONDS + "s");
    // Parallel workers may put a 180 after its 200, which must not abort the call.
    add(command, "-default_behaviors", "none");
    command.addAll(more);
    try {
      return testbed.start("sipp", command);
    } catch (IOException e) {
      throw new Failure("Could not start sipp. Install Debian's sip-tester. " + e.getMessage());
    }
  }

  private static void add(List<String> command, Object... words) {
    Stream.of(words).map(String::valueOf).forEach(command::add);
  }

  @Override
  public void close() {
    callee.close();
  }
}
