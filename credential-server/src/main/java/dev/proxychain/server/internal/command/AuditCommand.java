package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.change.AuditLog;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "List the admin changes, oldest first.")
final class AuditCommand extends HomeCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print an array of objects.")
  private boolean json;

  @Option(names = "--since", paramLabel = "TIME", description = "Such as 2026-12-01T00:00:00Z.")
  private Instant since = Instant.EPOCH;

  @Override
  public Integer call() throws IOException {
    withHome(
        home -> {
          var listing = new Listing(out(), json, "time", "actor", "action", "subject");
          new AuditLog(home.database())
              .forEach(
                  since,
                  entry ->
                      listing.row(
                          entry.time().toString(), entry.actor(), entry.action(), entry.subject()));
          listing.end();
        });
    return 0;
  }
}
