package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.rig.Experiment;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Site;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The size of a large site, and where to keep it. */
final class SiteOptions {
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

  SiteOptions(int accounts) {
    this.accounts = accounts;
  }

  int accounts() {
    return accounts;
  }

  int homeUsers() {
    return homeUsers != null ? homeUsers : Math.min(accounts, 200_000);
  }

  Site prepare(Experiment experiment, Testbed testbed, Figures figures) throws Exception {
    experiment.inRange("--accounts", accounts, 1, Site.MAX_ACCOUNTS);
    experiment.inRange("--home-users", homeUsers(), 1, accounts);
    var site = new Site(testbed, keep != null ? keep : testbed.file("site"));
    site.prepare(accounts, homeUsers(), figures);
    return site;
  }
}
