package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.ConsoleLog;
import dev.proxychain.runtime.file.OwnerOnly;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Kills the processes of homes on H2 at random moments, and checks every account after each. */
@Command(name = "kills", description = "Kill a server on H2 at random, and look for lost changes.")
public final class KillsExperiment extends Experiment {
  static final String DAMAGED = "found damaged";

  @Option(names = "--kills", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int kills = 500;

  @Option(names = "--accounts", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int accounts = 20_000;

  @Option(
      names = "--homes",
      paramLabel = "N",
      description = "That share the kills, side by side. Default: ${DEFAULT-VALUE}.")
  private int homes = 2;

  @Option(
      names = "--small-disk",
      paramLabel = "DIR",
      description = "Keep one home on this small file system, and fill it before each kill.")
  private @Nullable Path smallDisk;

  private final Map<String, Map<String, Integer>> counts = new TreeMap<>();
  private final List<String> faults = Collections.synchronizedList(new ArrayList<>());

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    ConsoleLog.configure();
    inRange("--kills", kills, 1, 100_000);
    figures.put("accounts", inRange("--accounts", accounts, 1, 1_000_000));
    if (smallDisk != null) {
      FullDisk.requireSmall(smallDisk);
    }
    int lanes = smallDisk == null ? inRange("--homes", homes, 1, 16) : 1;
    long started = System.nanoTime();
    ExecutorService threads = Executors.newFixedThreadPool(lanes);
    try {
      Callable<Boolean> lane = () -> killUntilEnough(testbed);
      for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(lanes, lane))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
    figures.putSeconds("seconds", Duration.ofNanos(System.nanoTime() - started));
    figures.put("kills", killed());
    counts.forEach(figures::put);
    faults.forEach(fault -> figures.expect(false, fault));
    figures.expect(
        !counts.getOrDefault("rebuilt", Map.of()).containsKey(DAMAGED),
        "A file was damaged although no change was under way");
  }

  /** A home that has lost something is given up for a new one. */
  private boolean killUntilEnough(Testbed testbed) throws Exception {
    while (killed() < kills) {
      Path folder =
          Files.createTempDirectory(smallDisk != null ? smallDisk : testbed.file(""), "killed");
      testbed.own(() -> OwnerOnly.deleteTree(folder));
      var home = new KilledHome(testbed, folder, accounts, smallDisk != null, this::count);
      try {
        while (killed() < kills) {
          home.round();
        }
        home.finish();
      } catch (Failure e) {
        faults.add("After kill %d of a home: %s".formatted(home.kills(), e.getMessage()));
        if (home.kills() == 0) {
          throw e;
        }
        OwnerOnly.deleteTree(folder);
      }
    }
    return true;
  }

  private synchronized void count(String group, String name) {
    counts.computeIfAbsent(group, first -> new TreeMap<>()).merge(name, 1, Integer::sum);
  }

  private synchronized int killed() {
    return counts.getOrDefault("killed", Map.of()).values().stream().mapToInt(n -> n).sum();
  }
}
