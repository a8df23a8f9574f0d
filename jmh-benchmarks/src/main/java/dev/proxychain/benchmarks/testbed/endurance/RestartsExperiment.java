package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.benchmarks.testbed.load.SrvPhones;
import dev.proxychain.benchmarks.testbed.load.Tally;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Phones;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code testbed restarts}. */
@Command(
    name = "restarts",
    description = "Restart two proxies, two servers, PostgreSQL and Redis in turn, under calls.")
public final class RestartsExperiment extends Experiment {
  @Option(names = "--phones", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int phoneCount = 400;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Calls a second. Default: ${DEFAULT-VALUE}.")
  private int rate = 50;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description =
          "A call's mean length, and the time between restarts. Default: ${DEFAULT-VALUE}.")
  private int seconds = 10;

  @Option(
      names = "--only",
      paramLabel = "TEXT",
      description = "Only restarts with this in their name.")
  private String only = "";

  @Option(names = "--stateless", description = "With stateless proxies, and no phone behind NAT.")
  private boolean stateless;

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    figures.put("phones", inRange("--phones", phoneCount, 8, 10_000));
    figures.put("callsPerSecond", inRange("--rate", rate, 1, 2000));
    figures.put("seconds", inRange("--seconds", seconds, 1, 120));
    figures.put("stateless", stateless);
    var deployment = new RedundantDeployment(testbed, phoneCount, stateless);
    SrvPhones phones =
        testbed.own(
            new SrvPhones(
                Phones.subscribers(0, phoneCount),
                n -> !stateless && n % 8 >= 4,
                deployment.proxyAddresses(),
                testbed.certificates()));
    phones.register();
    testbed.await("the phones to register", phones::areRegistered);
    testbed.await("the proxies to share them", deployment::shareAllPhones);
    phones.keepCalling(rate, seconds);
    testbed.pause(Duration.ofSeconds(seconds));
    report("before", phones.take(), new LinkedHashMap<>(), testbed, figures);

    List<RedundantDeployment.Restart> chosen =
        deployment.restarts(Duration.ofSeconds(seconds)).stream()
            .filter(restart -> restart.name().contains(only))
            .toList();
    figures.expect(!chosen.isEmpty(), "No restart has '" + only + "' in its name");
    for (RedundantDeployment.Restart restart : chosen) {
      testbed.say("Restart: " + restart.name());
      Map<String, Object> outcome = new LinkedHashMap<>();
      outcome.put("establishedCalls", phones.established());
      long began = System.nanoTime();
      restart.step().run();
      outcome.put("restartSeconds", (System.nanoTime() - began) / 1e9);
      testbed.await("the proxies to catch up", deployment::shareAllPhones);
      long touched = phones.started();
      testbed.pause(Duration.ofSeconds(seconds));
      testbed.await("the calls of that time to end", () -> phones.haveEnded(touched));
      Tally calls = phones.take();
      figures.expect(
          calls.acrossProxies() > 0, restart.name() + ": no call went through both proxies");
      report(restart.name(), calls, outcome, testbed, figures);
    }
    phones.stopCalling();
    testbed.await("the last calls", () -> phones.haveEnded(phones.started()));
    report("after", phones.take(), new LinkedHashMap<>(), testbed, figures);
    figures.put("calls", phones.started());
    deployment.stop();
  }

  private static void report(
      String name, Tally calls, Map<String, Object> outcome, Testbed testbed, Figures figures) {
    outcome.put("completed", calls.completed());
    outcome.put("failed", calls.failed());
    outcome.put("acrossProxies", calls.acrossProxies());
    outcome.put("failovers", calls.failovers());
    outcome.put("medianSetUpMillis", calls.setUpMillis(0.5));
    outcome.put("slowestSetUpMillis", calls.setUpMillis(1));
    testbed.say(name + ": " + outcome);
    figures.putIn("outcomes", name, outcome);
    figures.expect(calls.failed() == 0, name + ": " + calls.failures());
  }
}
