package dev.proxychain.server.internal.command;

import dev.proxychain.client.internal.backup.BackupWriter;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.server.internal.backup.BackupJob;
import dev.proxychain.server.internal.backup.BackupPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = "Write the credentials that a proxy uses while no server answers.")
final class BackupCommand extends HomeCommand implements Callable<Integer> {
  private static final int PROGRESS_STEP = 500_000;

  @Parameters(paramLabel = "ID", description = "The proxy. Only its bundle opens the file.")
  private String proxy;

  @Option(names = "--out", paramLabel = "FILE", required = true)
  private Path file;

  @Option(
      names = "--hours",
      paramLabel = "N",
      description =
          "The outage to last through, at each account's observed use. Default: ${DEFAULT-VALUE}.")
  private int hours = BackupPlan.DEFAULT.hours();

  @Option(
      names = "--length",
      paramLabel = "N",
      description = "The shortest chain. Default: ${DEFAULT-VALUE}.")
  private int length = BackupPlan.DEFAULT.minLength();

  @Option(
      names = "--valid-days",
      paramLabel = "N",
      description = "When the file expires. Default and most: ${DEFAULT-VALUE}.")
  private int days = BackupPlan.DEFAULT.validDays();

  @Option(
      names = "--digest-algorithms",
      split = ",",
      paramLabel = "NAME",
      defaultValue = "MD5",
      description = "Those that the proxy offers, or none. Default: ${DEFAULT-VALUE}.")
  private List<String> algorithms;

  @Option(names = "--only-home-users", description = "Leave out the users of other proxies.")
  private boolean homeOnly;

  @Option(
      names = "--format",
      paramLabel = "N",
      description = "1 for a proxy that knows only one realm. Default: 2, if the file needs it.")
  private int format = 2;

  private long nextReport = PROGRESS_STEP;

  @Override
  public Integer call() throws IOException {
    var plan =
        new BackupPlan(
            inRange("--hours", hours, 1, (int) Duration.ofDays(BackupPlan.MAX_DAYS).toHours()),
            inRange("--length", length, 1, ChainTerms.MAX_LENGTH),
            inRange("--valid-days", days, 1, BackupPlan.MAX_DAYS),
            hashes(),
            homeOnly,
            inRange("--format", format, 1, 2) == 1);
    BackupWriter.requireReplaceable(file);
    withHome(
        home -> {
          long accounts = new BackupJob(home, proxy, plan).write(file, this::report);
          out().printf("Wrote %d accounts for %s to %s.%n", accounts, proxy, file);
        });
    return 0;
  }

  private Set<DigestHash> hashes() {
    Set<DigestHash> hashes = EnumSet.noneOf(DigestHash.class);
    for (String name : algorithms) {
      DigestHash hash = DigestHash.named(name);
      if (hash != null) {
        hashes.add(hash);
      } else if (!name.equalsIgnoreCase("none")) {
        throw wrongUsage("'" + name + "' is not MD5, SHA-256, SHA-512-256 or none");
      }
    }
    return hashes;
  }

  private void report(long accounts) {
    if (accounts >= nextReport) {
      err().println(accounts + " accounts");
      nextReport += PROGRESS_STEP;
    }
  }
}
