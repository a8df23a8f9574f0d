package dev.proxychain.benchmarks.testbed.kamailio;

import com.google.gson.JsonPrimitive;
import dev.proxychain.benchmarks.testbed.load.Certificates.Pem;
import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Both servers run side by side and take turns, with the same key, rate and connections. Each has
 * the certificate at hand. Ours has validated its chain; secsipidx is told to check none.
 */
@Command(
    name = "identity-service",
    description = "Compare the CPU of a signature and a verification over HTTP with secsipidx's.")
public final class IdentityServiceExperiment extends Experiment {
  private static final String X5U = "https://certs.invalid/chain.pem";
  private static final String CALLEE = "12025550199";
  private static final String ORIGID = "123e4567-e89b-12d3-a456-426655440000";
  private static final int CALLERS = 100;
  private static final int HEAP_MEGABYTES = 256;

  private record Job(
      Child server, HttpLoad load, IntFunction<String> bodies, Predicate<String> ok) {}

  @Option(names = "--rate", paramLabel = "N", description = "A second. Default: ${DEFAULT-VALUE}.")
  private int rate = 2000;

  @Option(names = "--connections", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int connections = 8;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "Of a turn. Default: ${DEFAULT-VALUE}.")
  private int seconds = 5;

  @Option(names = "--rounds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int rounds = 5;

  @Option(
      names = "--warm-up-rounds",
      paramLabel = "N",
      description = "Rounds before those, which do not count. Default: ${DEFAULT-VALUE}.")
  private int warmUpRounds = 4;

  private final List<String> identities = new ArrayList<>();

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    figures.put("rate", inRange("--rate", rate, 1, 100_000));
    figures.put("connections", inRange("--connections", connections, 1, 512));
    // A PASSporT must stay fresh through both servers' turns.
    figures.put("seconds", inRange("--seconds", seconds, 1, 20));
    inRange("--rounds", rounds, 1, 100);
    inRange("--warm-up-rounds", warmUpRounds, 0, 100);
    Pem keys = testbed.certificates().of("carrier.invalid", "P-256");
    int ourPort = Testbed.freePort();
    Child ours = startOurs(testbed, keys, ourPort);
    int theirPort = Testbed.freePort();
    Child theirs = startTheirs(testbed, keys, theirPort);

    var theirSigning = new HttpLoad(theirPort, "/v1/sign-csv");
    compare(
        "signing",
        new Job(
            ours,
            new HttpLoad(ourPort, "/stir/v1/signing"),
            IdentityServiceExperiment::signingRequest,
            answer -> answer.contains(";ppt=")),
        new Job(
            theirs,
            theirSigning,
            IdentityServiceExperiment::csv,
            answer -> answer.contains(";ppt=")),
        theirSigning,
        testbed,
        figures);
    compare(
        "verification",
        new Job(
            ours,
            new HttpLoad(ourPort, "/stir/v1/verification"),
            this::verificationRequest,
            answer -> answer.contains("TN-Validation-Passed")),
        new Job(
            theirs,
            new HttpLoad(theirPort, "/v1/check"),
            n -> identities.get(n % CALLERS),
            "OK\n"::equals),
        theirSigning,
        testbed,
        figures);
  }

  private void compare(
      String step, Job ours, Job theirs, HttpLoad signer, Testbed testbed, Figures figures)
      throws Exception {
    List<Double> our = new ArrayList<>();
    List<Double> their = new ArrayList<>();
    for (int round = -warmUpRounds; round < rounds; round++) {
      identities.clear();
      for (int n = 0; n < CALLERS; n++) {
        identities.add(signer.post(csv(n)).strip());
      }
      double ourMicros = cpuMicros(ours, "Our " + step, figures);
      double theirMicros = cpuMicros(theirs, "secsipidx's " + step, figures);
      testbed.say(
          "%s, %s: ours %.0f us, secsipidx %.0f us"
              .formatted(
                  step, round < 0 ? "warming up" : "round " + (round + 1), ourMicros, theirMicros));
      if (round >= 0) {
        our.add(ourMicros);
        their.add(theirMicros);
      }
    }
    figures.putIn(step, "ourCpuMicros", Spread.of(our, micros -> micros));
    figures.putIn(step, "secsipidxCpuMicros", Spread.of(their, micros -> micros));
    figures.putIn(
        step,
        "ratio",
        Spread.of(IntStream.range(0, rounds).boxed().toList(), n -> our.get(n) / their.get(n)));
  }

  private double cpuMicros(Job job, String name, Figures figures) throws Exception {
    int requests = rate * seconds;
    long before = job.server().cpuNanos();
    int wrong = job.load().offer(requests, rate, connections, job.bodies(), job.ok());
    figures.expect(wrong == 0, name + " failed " + wrong + " times");
    return (job.server().cpuNanos() - before) / 1000.0 / requests;
  }

  private static String caller(int n) {
    return Long.toString(12025550000L + n % CALLERS);
  }

  private static String csv(int n) {
    return String.join(",", caller(n), CALLEE, "A", ORIGID, X5U);
  }

  private static String signingRequest(int n) {
    return """
        {"signingRequest":{"attest":"A","orig":{"tn":"%s"},"dest":{"tn":["%s"]},"iat":%d,"origid":"%s"}}"""
        .formatted(caller(n), CALLEE, Instant.now().getEpochSecond(), ORIGID);
  }

  private String verificationRequest(int n) {
    return """
        {"verificationRequest":{"from":{"tn":"%s"},"to":{"tn":["%s"]},"time":%d,"identity":%s}}"""
        .formatted(
            caller(n),
            CALLEE,
            Instant.now().getEpochSecond(),
            new JsonPrimitive(identities.get(n % CALLERS)));
  }

  private static Child startOurs(Testbed testbed, Pem keys, int port) throws Exception {
    Child server =
        testbed.startProxyJar(
            HEAP_MEGABYTES,
            List.of(
                "identity",
                "serve",
                "--listen=http://" + Testbed.LOOPBACK + ":" + port,
                "--trust=" + Testbed.LOOPBACK,
                "--identity-key=" + keys.key(),
                "--identity-cert=" + keys.certificate(),
                "--identity-cert-url=" + X5U,
                "--identity-trust=" + keys.authority(),
                "--identity-preload=" + X5U + "=" + keys.certificate()));
    server.awaitReady();
    return server;
  }

  /** Given a public key, it fetches nothing. */
  private static Child startTheirs(Testbed testbed, Pem keys, int port) throws Exception {
    Child server =
        testbed.start(
            "secsipidx",
            List.of(
                "secsipidx",
                "-http-srv=" + Testbed.LOOPBACK + ":" + port,
                "-fprvkey=" + keys.key(),
                "-fpubkey=" + keys.certificate(),
                "-expire=60"));
    testbed.await("secsipidx to listen", () -> server.hasEnded() || accepts(port));
    if (server.hasEnded()) {
      throw server.failure();
    }
    return server;
  }

  private static boolean accepts(int port) throws IOException {
    try (var probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return probe.isConnected();
    } catch (ConnectException notYet) {
      return false;
    }
  }
}
