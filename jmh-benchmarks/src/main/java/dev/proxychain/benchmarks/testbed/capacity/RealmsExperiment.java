package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.rig.Bench;
import dev.proxychain.benchmarks.testbed.rig.Comparison;
import dev.proxychain.benchmarks.testbed.rig.Comparison.Variant;
import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Pace;
import dev.proxychain.benchmarks.testbed.rig.ProxySetup;
import dev.proxychain.benchmarks.testbed.rig.RunningProxy;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "realms",
    description = "Compare the same accounts in many small realms and in one.")
public final class RealmsExperiment extends Experiment {
  @Mixin private final Pace pace = new Pace(200_000, 2000, 15, 5);

  @Option(names = "--users-per-realm", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int usersPerRealm = 20;

  @Override
  protected void run(Testbed testbed, Figures figures) throws Exception {
    pace.check(this, testbed, figures);
    figures.put("usersPerRealm", inRange("--users-per-realm", usersPerRealm, 1, pace.users()));
    try (var comparison = new Comparison(testbed, pace, figures)) {
      Variant one = enter("one realm", ServerHome.MAX_ACCOUNTS, comparison, testbed, figures);
      Variant many = enter("many realms", usersPerRealm, comparison, testbed, figures);
      comparison.run();
      comparison.compareCpu(many, one);
    }
  }

  private Variant enter(
      String name, int realmSize, Comparison comparison, Testbed testbed, Figures figures)
      throws Exception {
    var serverHome = new ServerHome(testbed, testbed.file("site" + realmSize), realmSize);
    serverHome.prepare(pace.users(), pace.users(), figures);
    var bench = new Bench(testbed, serverHome, serverHome.serve(0), pace.users());

    // A proxy of its own, since the transactions of calls would outweigh the realms.
    var idle =
        RunningProxy.start(
            testbed, serverHome.bundle(ServerHome.EDGE), bench.server().port(), pace.users());
    figures.expect(
        idle.credentials("home_users") == pace.users(), name + ": the proxy lacks users");
    figures.putIn("secondsToReady", name, idle.process().age().toMillis() / 1000.0);
    figures.putIn("proxyHeapBytes", name, idle.process().liveHeap());
    figures.putIn("serverHeapBytes", name, bench.server().process().liveHeap());
    idle.process().close();
    return comparison.enter(name, bench, ProxySetup.stateful(), Load.of(Login.DIGEST));
  }
}
