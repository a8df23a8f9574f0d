package dev.proxychain.server.internal.migration;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.account.User;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** One reading of the source. It reports every bad row, and hands on accounts until the first. */
final class ImportPass implements Subscribers.Visitor {
  private static final int PROGRESS_STEP = 100_000;

  private record Doubted(String firstPlace, long rows) {}

  private final Subscribers source;
  private final RowInterpreter meaning;
  private final Destinations destinations;
  private final ImportOptions options;
  private final Consumer<String> report;
  private final SeenNames names = new SeenNames();
  private final Map<RowInterpreter.Doubt, Doubted> doubts =
      new EnumMap<>(RowInterpreter.Doubt.class);
  private final String progress;
  private final Consumer<User> accounts;
  private long rows;
  private long bad;
  private long skipped;
  private long checksum;
  private boolean hasAliases;
  private long withoutPhone;
  private List<String> unused = List.of();

  /**
   * What a pass found, when all rows were good.
   *
   * @param checksum of all rows, in any order
   * @param newRealms those that the rows need, and that do not exist
   */
  record Findings(
      long rows,
      long skipped,
      long checksum,
      boolean hasAliases,
      NewRealms newRealms,
      List<String> warnings,
      List<String> notes) {}

  /**
   * Prepares a pass.
   *
   * @param progress a format for the number of rows so far
   */
  ImportPass(
      Subscribers source,
      Destinations destinations,
      ImportOptions options,
      Consumer<String> report,
      String progress,
      Consumer<User> accounts) {
    this.source = source;
    this.meaning = new RowInterpreter(options);
    this.destinations = destinations;
    this.options = options;
    this.report = report;
    this.progress = progress;
    this.accounts = accounts;
  }

  Findings run() {
    try {
      source.read(this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (bad > 0) {
      throw new Failure(
          "Nothing was imported: %s has %d bad %s. Fix what is listed above, and run this again."
              .formatted(source.origin(), bad, bad == 1 ? "row" : "rows"));
    }
    List<String> warnings = new ArrayList<>();
    doubts.forEach(
        (doubt, where) ->
            warnings.add(
                where.rows() == 1
                    ? "%s has %s.".formatted(where.firstPlace(), doubt.text)
                    : "%s and %d more have %s."
                        .formatted(where.firstPlace(), where.rows() - 1, doubt.text)));
    if (rows == skipped) {
      warnings.add(
          source.origin()
              + (options.allRealms() ? " has no account." : " has no account of this realm."));
    }
    List<String> notes = new ArrayList<>();
    if (!unused.isEmpty()) {
      notes.add("These columns were not used: " + String.join(", ", unused) + ".");
    }
    if (withoutPhone > 0) {
      notes.add(
          "Extensions whose tech is neither sip nor pjsip were skipped: " + withoutPhone + ".");
    }
    return new Findings(rows, skipped, checksum, hasAliases, destinations.added(), warnings, notes);
  }

  @Override
  public void layout(Layout layout) {
    unused = layout.unused();
  }

  @Override
  public void row(Row row) {
    count();
    checksum += row.checksum();
    hasAliases = row.has(Column.ALIASES) || row.has(Column.NUMBER);
    if (!RowInterpreter.isSip(row)) {
      withoutPhone++;
      return;
    }
    if (options.onlyRealm()
        && !destinations.isInNamed(row)
        && !row.isDamaged(Column.DOMAIN)
        && !row.isDamaged(Column.REALM)) {
      skipped++;
      return;
    }
    Realm realm;
    try {
      realm = destinations.realmOf(row);
    } catch (BadRow e) {
      refuse(source.place(row.number(), row.get(Column.USERNAME)), Causes.describe(e));
      return;
    }
    accept(row, realm);
  }

  private void accept(Row row, Realm realm) {
    String id = realm.idOf(row.get(Column.USERNAME));
    // Before the other checks, so that one run finds the duplicate of a bad row too.
    long first = names.firstRow(id, row.number());
    try {
      User user = meaning.account(row, realm, doubt -> note(doubt, placeOf(row, id)));
      if (first != row.number()) {
        throw new BadRow(
            "%s is a duplicate of %s. Keep one of them."
                .formatted(AccountIds.describe(id), source.place(first, "")));
      }
      if (bad == 0) {
        accounts.accept(user);
      }
    } catch (BadRow e) {
      refuse(placeOf(row, id), Causes.describe(e));
    }
  }

  @Override
  public void unreadable(long number, String cause) {
    count();
    refuse(source.place(number, ""), cause);
  }

  private void count() {
    if (++rows % PROGRESS_STEP == 0) {
      report.accept(String.format(Locale.ROOT, progress, rows));
    }
  }

  private void refuse(String place, String cause) {
    bad++;
    report.accept(place + ": " + cause);
  }

  private void note(RowInterpreter.Doubt doubt, String place) {
    doubts.merge(
        doubt,
        new Doubted(place, 1),
        (earlier, next) -> new Doubted(earlier.firstPlace(), earlier.rows() + 1));
  }

  private String placeOf(Row row, String accountId) {
    return source.place(row.number(), AccountIds.describe(accountId));
  }
}
