package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The size of a large server home, and where to keep it. */
final class ServerHomeOptions {
  @Option(names = "--accounts", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
  private int accounts;

  @Option(
      names = "--home-users",
      paramLabel = "N",
      description = "How many of them the proxy preloads. Default: 200000, or all if fewer.")
  private @Nullable Integer homeUsers;

  @Option(
      names = "--keep",
      paramLabel = "DIR",
      description = "Leave the filled home here, or use the one that is here.")
  private @Nullable Path keep;

  ServerHomeOptions(int accounts) {
    this.accounts = accounts;
  }

  int accounts() {
    return accounts;
  }

  int homeUsers() {
    return homeUsers != null ? homeUsers : Math.min(accounts, 200_000);
  }

  ServerHome prepare(Experiment experiment, Testbed testbed, Figures figures) throws Exception {
    experiment.inRange("--accounts", accounts, 1, ServerHome.MAX_ACCOUNTS);
    experiment.inRange("--home-users", homeUsers(), 1, accounts);
    var serverHome = new ServerHome(testbed, keep != null ? keep : testbed.file("site"));
    serverHome.prepare(accounts, homeUsers(), figures);
    return serverHome;
  }
}
