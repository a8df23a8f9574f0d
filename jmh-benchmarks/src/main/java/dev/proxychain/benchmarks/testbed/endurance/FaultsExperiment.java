package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.load.Tally;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Phones;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "faults",
    description = "Freeze, cut, kill and mistime the parts, under calls through both proxy modes.")
public final class FaultsExperiment extends Experiment {
  private static final int USERS = 200;
  private static final int RATE = 50;
  // None of them is preloaded, and each calls once, so its call needs the server and the database.
  private static final int STRANGERS = 2000;
  private static final int MAX_RECOVERY_TRIES = 60;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "That each fault lasts at least. Default: ${DEFAULT-VALUE}.")
  private int seconds = 15;

  @Option(
      names = "--only",
      paramLabel = "TEXT",
      description = "Only faults with this in their name.")
  private String only = "";

  @Option(
      names = "--small-disk",
      paramLabel = "DIR",
      description = "Keep the database on this small file system, and fill it as one more fault.")
  private @Nullable Path smallDisk;

  private int nextStranger = USERS;

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    figures.put("seconds", inRange("--seconds", seconds, 1, 600));
    figures.put("callsPerSecond", RATE);
    if (smallDisk != null) {
      FullDisk.requireSmall(smallDisk);
    }
    var installation = new Installation(testbed, USERS + STRANGERS, USERS, smallDisk, figures);
    installation.edges().forEach(edge -> edge.keepCalling(USERS, RATE));
    List<Installation.Fault> chosen =
        installation.faults().stream().filter(fault -> fault.name().contains(only)).toList();
    figures.expect(!chosen.isEmpty(), "No fault has '" + only + "' in its name");
    for (Installation.Fault fault : chosen) {
      testbed.say("Fault: " + fault.name());
      endure(fault, installation, testbed, figures);
    }
    for (LoadedProxy edge : installation.edges()) {
      Tally last = edge.honest().finish();
      figures.expect(last.failed() == 0, edge.mode() + " failed last calls: " + last.failures());
    }
    figures.expect(installation.countAccounts() == USERS + STRANGERS, "Accounts were lost");
  }

  private void endure(
      Installation.Fault fault, Installation installation, Testbed testbed, Figures figures)
      throws Exception {
    installation.takeLog();
    fault.begin().run();
    testbed.pause(Duration.ofSeconds(seconds));
    Map<String, Object> outcome = new LinkedHashMap<>();
    for (LoadedProxy edge : installation.edges()) {
      outcome.put(edge.mode() + "AdmitsUncachedUser", edge.admits(stranger()));
      nextStranger += 2;
      for (int account : List.of(0, 1, nextStranger - 2, nextStranger - 1)) {
        figures.expect(
            !edge.admits(Phones.subscriber(account, "wrong")),
            fault.name() + ": " + edge.mode() + " admitted a wrong password");
      }
    }
    if (fault.cause() != null) {
      Optional<String> line =
          installation.takeLog().stream()
              .filter(Pattern.compile(fault.cause()).asPredicate())
              .findFirst();
      outcome.put("logged", line.orElse(""));
      figures.expect(line.isPresent(), fault.name() + ": no log names the cause");
    }

    fault.end().run();
    long ended = System.nanoTime();
    for (LoadedProxy edge : installation.edges()) {
      figures.expect(
          recovers(edge, testbed), fault.name() + ": " + edge.mode() + " did not recover");
    }
    outcome.put("recoverySeconds", (System.nanoTime() - ended) / 1e9);
    for (LoadedProxy edge : installation.edges()) {
      Tally calls = edge.honest().take();
      outcome.put(edge.mode() + "Completed", calls.completed());
      figures.expect(
          calls.failed() == 0, fault.name() + ": " + edge.mode() + " " + calls.failures());
    }
    testbed.say(fault.name() + ": " + outcome);
    figures.putIn("outcomes", fault.name(), outcome);
  }

  /** Two strangers in a row use both schemes. */
  private boolean recovers(LoadedProxy edge, Testbed testbed) throws Exception {
    for (int tries = 0; tries < MAX_RECOVERY_TRIES; tries++) {
      boolean first = edge.admits(stranger());
      if (first && edge.admits(stranger())) {
        return true;
      }
      testbed.pause(Duration.ofMillis(500));
    }
    return false;
  }

  private Subscriber stranger() {
    return Phones.subscriber(nextStranger++);
  }
}
