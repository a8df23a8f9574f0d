package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.RunningProxy;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "preload", description = "Import accounts, and time and weigh a proxy's preload.")
public final class PreloadExperiment extends Experiment {
  @Mixin private final ServerHomeOptions sizes = new ServerHomeOptions(1_200_000);

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    ServerHome serverHome = sizes.prepare(this, testbed, figures);
    int users = sizes.homeUsers();
    int port = serverHome.serve(0).port();

    testbed.say("Preloading " + users + " users");
    var loaded = RunningProxy.start(testbed, serverHome.bundle(ServerHome.EDGE), port, users);
    Duration time = loaded.process().age();
    figures.putSeconds("secondsToReady", time);
    figures.put("microsPerUser", time.toNanos() / 1000.0 / users);
    long heap = loaded.process().liveHeap();
    long cached = loaded.credentials("home_users");
    figures.put("cachedUsers", cached);
    figures.expect(cached == users, "The proxy was ready without all of its users");
    loaded.process().close();

    testbed.say("Starting a proxy with no users, to compare");
    var empty = RunningProxy.start(testbed, serverHome.bundle(ServerHome.EMPTY), port, users);
    figures.putSeconds("secondsToReadyWithNoUsers", empty.process().age());
    long emptyHeap = empty.process().liveHeap();
    figures.put("heapBytes", heap);
    figures.put("heapBytesWithNoUsers", emptyHeap);
    figures.put("heapBytesPerUser", (double) (heap - emptyHeap) / users);

    testbed.say("Storing their credentials in a backup file");
    Path file = testbed.file("edge.backup");
    long stored = serverHome.backUp(file, "--only-home-users");
    figures.put("storedBytesPerUser", (double) Files.size(file) / stored);
    figures.expect(stored == users, "The backup file lacks users");
  }
}
