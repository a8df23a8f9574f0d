package dev.proxychain.server.internal.migration;

import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.account.BulkUpsert;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.home.Home;
import java.util.function.Consumer;

/**
 * Imports all rows or none.
 *
 * <p>It reads the source twice. The first reading finds bad rows without a long transaction to
 * undo. The second checks them again as it stores them, since the source may have changed. A table
 * that is in use does that, but a file that changes may be half written, and is refused.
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
    for (String proxy : options.homeProxies()) {
      home.database()
          .read(sql -> home.proxies().warningIfAbsent(sql, proxy))
          .ifPresent(warning -> report.accept("warning: " + warning));
    }
    Pass.Findings found = read("checked %d rows", user -> {});
    found.warnings().forEach(warning -> report.accept("warning: " + warning));
    found.notes().forEach(note -> report.accept("note: " + note));
    var merge = new Merge(found.hasAliases());
    String progress = " %d of " + found.rows() + " rows";
    BulkUpsert.Totals totals;
    if (options.dryRun()) {
      var dryRun = new DryRun(home.accounts(), merge);
      readAgain(found, "compared" + progress, dryRun::put);
      totals = dryRun.flush();
    } else {
      totals =
          home.accounts()
              .upsert(
                  source.origin(), merge, bulk -> readAgain(found, "stored" + progress, bulk::put));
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

  private void readAgain(Pass.Findings first, String progress, Consumer<User> accounts) {
    Pass.Findings second = read(progress, accounts);
    boolean sameColumns = second.hasAliases() == first.hasAliases();
    if (sameColumns && second.rows() == first.rows() && second.checksum() == first.checksum()) {
      return;
    }
    if (!sameColumns || !source.readsAsSnapshot()) {
      throw new Failure(
          "Nothing was imported: %s changed while it was read. Run this again once it is complete."
              .formatted(source.origin()));
    }
    report.accept(
        "warning: %s changed after it was checked. Its %d rows were checked again and used."
            .formatted(source.origin(), second.rows()));
    second.warnings().stream()
        .filter(warning -> !first.warnings().contains(warning))
        .forEach(warning -> report.accept("warning: " + warning));
  }

  private Pass.Findings read(String progress, Consumer<User> accounts) {
    return new Pass(source, home.realm(), options, report, progress, accounts).run();
  }
}
