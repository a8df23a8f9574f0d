package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.load.RegisterLoad;
import dev.proxychain.benchmarks.testbed.load.Tally;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.Failure;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Every phone registers with a registrar that has just started, as after a power cut. The phones
 * are the testbed's own, whose lateness and CPU are reported to show that they are not the limit.
 */
final class RegistrationStorm {

  private final Testbed testbed;
  private final Launcher launcher;
  private final SippOptions options;
  private final Figures figures;

  RegistrationStorm(Testbed testbed, Launcher launcher, SippOptions options, Figures figures) {
    this.testbed = testbed;
    this.launcher = launcher;
    this.options = options;
    this.figures = figures;
  }

  void run() throws Exception {
    // The generator is a JVM too, and must not be compiled while it is measuring.
    if (!options.quick) {
      testbed.say("Warming up the phones");
      measure(Product.KAMAILIO_1);
    }
    new Rounds(testbed, figures, "register")
        .run(options.roundsOr(3), (product, round) -> measure(product));
  }

  private Map<String, Number> measure(Product product) throws Exception {
    var phones = new RegisterLoad(ServerHome.REALM);
    for (int n = 0; n < options.phones; n++) {
      phones.add(ServerHome.username(n), ServerHome.password(n));
    }
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    try (ProxyUnderTest registrar = launcher.registrar(product)) {
      ProxyUnderTest.Cpu before = registrar.cpu();
      long generatorBefore = threads.getCurrentThreadCpuTime();
      long start = System.nanoTime();
      Tally tally = phones.run(registrar.port(), options.registerRate);
      double generatorNanos = (double) (threads.getCurrentThreadCpuTime() - generatorBefore);
      ProxyUnderTest.Cpu used = registrar.cpu().since(before);
      if (tally.completed() == 0) {
        throw new Failure("No phone registered with " + product.label() + ": " + tally.failures());
      }
      if (tally.failed() > 0) {
        testbed.say(product.label() + " failed registrations: " + tally.failures());
      }

      long nanos = tally.lastCompletionNanos() - start;
      Map<String, Number> measured = new LinkedHashMap<>();
      measured.put("secondsToLast200", nanos / 1e9);
      measured.put("completed", tally.completed());
      measured.put("failed", tally.failed());
      measured.put("got503", tally.failures().getOrDefault("REGISTER got 503", 0L));
      measured.put("retransmissions", tally.retransmissions());
      measured.put(Rounds.CPU, used.microsEach(tally.completed()));
      measured.put(Rounds.SERVER_CPU, used.serverMicrosEach(tally.completed()));
      measured.put("secondsToReady", registrar.startUp().toNanos() / 1e9);
      measured.put("peakResidentMegabytes", registrar.peakResidentMegabytes());
      measured.put("generatorCores", generatorNanos / nanos);
      measured.put("generatorMostLateMillis", tally.mostLateMillis());
      WrongPassword.requireRegistrationRefused(testbed, product, registrar);
      return measured;
    }
  }
}
