package dev.proxychain.server.internal.migration;

import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.account.BulkUpsert;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.home.Home;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Imports all rows or none.
 *
 * <p>It reads the source twice. The first reading finds bad rows without a long transaction to
 * undo. The second checks them again as it stores them, since the source may have changed. A table
 * that is in use does that, but a file that changes may be half written, and is refused.
 */
public final class Import {
  private static final int MAX_LISTED = 10;
  private static final String CHECKED = "checked %d rows";

  private final Home home;
  private final Admin admin;
  private final Subscribers source;
  private final ImportOptions options;
  private final Consumer<String> report;
  private Map<String, String> spellings = Map.of();
  private List<String> newRealms = List.of();

  /**
   * Prepares an import.
   *
   * @param report is given lines of progress, warnings and bad rows
   */
  public Import(Home home, Subscribers source, ImportOptions options, Consumer<String> report) {
    this.home = home;
    this.admin = new Admin(home, Actor.systemUser());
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
    ImportPass.Findings found = check();
    found.warnings().forEach(warning -> report.accept("warning: " + warning));
    found.notes().forEach(note -> report.accept("note: " + note));
    var merge = new Merge(found.hasAliases());
    String progress = " %d of " + found.rows() + " rows";
    BulkUpsert.Totals totals;
    if (options.dryRun()) {
      var dryRun = new DryRun(home.accounts(), merge);
      readAgain(found, destinations(), "compared" + progress, dryRun::put);
      totals = dryRun.flush();
    } else {
      totals =
          home.accounts()
              .upsert(source.origin(), merge, bulk -> store(found, "stored" + progress, bulk));
      if (found.hasAliases()) {
        warnOfAliases();
      }
    }
    if (!newRealms.isEmpty()) {
      String first =
          String.join(", ", newRealms.subList(0, Math.min(MAX_LISTED, newRealms.size())));
      int more = newRealms.size() - MAX_LISTED;
      report.accept(
          "note: These realms are new: " + first + (more > 0 ? " and " + more + " more." : "."));
    }
    return "%s %s: %d added, %d changed, %d unchanged%s."
        .formatted(
            options.dryRun() ? "Would import" : "Imported",
            source.origin(),
            totals.added(),
            totals.changed(),
            totals.unchanged(),
            options.onlyRealm()
                ? ", " + found.skipped() + " of other realms skipped"
                : realmsAdded());
  }

  private String realmsAdded() {
    return options.allRealms()
        ? ", %d new %s".formatted(newRealms.size(), newRealms.size() == 1 ? "realm" : "realms")
        : "";
  }

  private ImportPass.Findings check() {
    ImportPass.Findings found = read(destinations(), CHECKED, user -> {});
    spellings = found.newRealms().otherSpellings();
    // What is doubtful about a row depends on its realm's spelling.
    return spellings.isEmpty() ? found : read(destinations(), CHECKED, user -> {});
  }

  private void store(ImportPass.Findings found, String progress, BulkUpsert bulk) {
    Edit edit = bulk.edit();
    if (options.allRealms()) {
      edit.lock(Edit.Lock.REALMS);
    }
    Destinations destinations = destinations();
    String realm = destinations.named().name();
    if (!options.allRealms()) {
      if (!home.realms().keep(edit, realm)) {
        throw new Failure("Nothing was imported: the realm " + realm + " has been removed.");
      }
      edit.auditIn(realm);
    }
    readAgain(found, destinations, progress, bulk::put);
    home.realms().insert(edit, newRealms.stream().map(RealmSettings::named).toList());
    bulk.remark(realmsAdded());
  }

  private void warnOfAliases() {
    var count = new AtomicLong();
    admin
        .users()
        .forEachAliasWarning(
            options.allRealms() ? null : options.realm(),
            warning -> {
              if (count.incrementAndGet() <= MAX_LISTED) {
                report.accept("warning: " + warning);
              }
            });
    if (count.get() > MAX_LISTED) {
      report.accept(
          "warning: So it is with %d more aliases. See 'user alias check'."
              .formatted(count.get() - MAX_LISTED));
    }
  }

  private void readAgain(
      ImportPass.Findings first,
      Destinations destinations,
      String progress,
      Consumer<User> accounts) {
    ImportPass.Findings second = read(destinations, progress, accounts);
    newRealms = second.newRealms().names();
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

  private Destinations destinations() {
    return new Destinations(admin.realms(), options, new NewRealms(spellings));
  }

  private ImportPass.Findings read(
      Destinations destinations, String progress, Consumer<User> accounts) {
    return new ImportPass(source, destinations, options, report, progress, accounts).run();
  }
}
