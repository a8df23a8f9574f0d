package dev.proxychain.server.internal.migration;

import dev.proxychain.server.internal.account.BulkUpsert;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.home.Home;
import java.util.function.Consumer;

/**
 * Imports all rows or none.
 *
 * <p>It reads the source twice. The first reading finds bad rows without a long transaction to
 * undo. The second checks them again as it stores them, since the source may have changed.
 */
public final class Import {
  private final Home home;
  private final Subscribers source;
  private final ImportOptions options;
  private final Consumer<String> report;

  /**
   * Prepares an import.
   *
   * @param report is given lines of progress, warnings and bad rows
   */
  public Import(Home home, Subscribers source, ImportOptions options, Consumer<String> report) {
    this.home = home;
    this.source = source;
    this.options = options;
    this.report = report;
  }

  /** Returns a line that says what was done. */
  public String run() {
    Pass.Findings found = read("checked %d rows", user -> {});
    found.warnings().forEach(warning -> report.accept("warning: " + warning));
    var merge = new Merge(found.hasAliases());
    String progress = " %d of " + found.rows() + " rows";
    BulkUpsert.Totals totals;
    if (options.dryRun()) {
      var rehearsal = new Rehearsal(home.accounts(), merge);
      read("compared" + progress, rehearsal::put);
      totals = rehearsal.flush();
    } else {
      totals =
          home.accounts()
              .upsert(source.origin(), merge, bulk -> read("stored" + progress, bulk::put));
    }
    return "%s %s: %d added, %d changed, %d unchanged%s."
        .formatted(
            options.dryRun() ? "Would import" : "Imported",
            source.origin(),
            totals.added(),
            totals.changed(),
            totals.unchanged(),
            options.onlyRealm() ? ", " + found.skipped() + " of other realms skipped" : "");
  }

  private Pass.Findings read(String progress, Consumer<User> accounts) {
    return new Pass(source, home.realm(), options, report, progress, accounts).run();
  }
}
