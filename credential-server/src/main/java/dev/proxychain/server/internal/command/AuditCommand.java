package dev.proxychain.server.internal.command;

import dev.proxychain.runtime.cli.CommandLineOnly;
import dev.proxychain.server.internal.admin.PageRequest;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "List the admin changes, oldest first.")
final class AuditCommand extends HomeCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print an array of objects.")
  private boolean json;

  @Option(names = "--since", paramLabel = "TIME", description = "Such as 2026-12-01T00:00:00Z.")
  private Instant since = Instant.EPOCH;

  @CommandLineOnly
  @Option(names = "--realm", paramLabel = "REALM", description = "Only this realm's changes.")
  private @Nullable String realm;

  @Override
  public Integer call() throws IOException {
    withAdmin(
        admin -> {
          var listing = new Listing(out(), json, "time", "actor", "action", "subject");
          PageRequest.forEach(
              page -> admin.audit().list(realm, since, page),
              entry ->
                  listing.row(
                      entry.time().toString(), entry.actor(), entry.action(), entry.subject()));
          listing.end();
        });
    return 0;
  }
}
