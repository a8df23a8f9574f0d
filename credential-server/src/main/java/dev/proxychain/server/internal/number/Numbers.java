package dev.proxychain.server.internal.number;

import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The number store, in which no two ranges overlap. Thread-safe, and every method blocks. */
public final class Numbers {
  private static final String SELECT =
      "SELECT first_number, last_number, account FROM pc_numbers WHERE ";
  private static final int MAX_READ_AHEAD = 512;

  private final Database database;

  public Numbers(Database database) {
    this.database = database;
  }

  /** Returns the next ranges of all accounts, ascending. A scan starts at 0. */
  public List<OwnedRange> page(long afterFirst, int limit) {
    return database.read(
        sql -> select(sql, "first_number > ? ORDER BY first_number LIMIT ?", afterFirst, limit));
  }

  /** Looks up ranges by their first numbers. */
  public Map<Long, OwnedRange> find(Collection<Long> firsts) {
    Map<Long, OwnedRange> found = new HashMap<>();
    for (List<Long> some : Sql.batches(firsts)) {
      database
          .read(
              sql -> select(sql, "first_number IN " + Sql.parameters(some.size()), some.toArray()))
          .forEach(owned -> found.put(owned.range().first(), owned));
    }
    return found;
  }

  /**
   * Returns an account's next ranges, ascending.
   *
   * @param search a part of the first or the last number, or any whole one; empty for all
   */
  public List<NumberRange> pageOf(
      Sql sql, String accountId, String search, long afterFirst, int limit) {
    String next = "account = ? AND first_number > ? ORDER BY account, first_number LIMIT ?";
    String matches =
        "(CONCAT('+', first_number)%1$s OR CONCAT('+', last_number)%1$s".formatted(Sql.LIKE)
            + " OR (first_number <= ? AND last_number >= ?)) AND ";
    String part = Sql.containing(search);
    long whole = NumberRange.numberIn(search);
    List<OwnedRange> rows =
        search.isEmpty()
            ? select(sql, next, accountId, afterFirst, limit)
            : select(sql, matches + next, part, part, whole, whole, accountId, afterFirst, limit);
    return rows.stream().map(OwnedRange::range).toList();
  }

  /** Returns the id of the account that owns the number. */
  public Optional<String> ownerOf(Sql sql, long number) {
    return endingFrom(sql, number, 1).stream()
        .filter(owned -> owned.range().contains(number))
        .map(OwnedRange::accountId)
        .findFirst();
  }

  /**
   * Returns the lowest rows that have a number of the span.
   *
   * @param realm as in accounts' ids, or null for all realms
   */
  public List<OwnedRange> overlapping(
      Sql sql, @Nullable String realm, NumberRange span, int limit) {
    // One range may begin in the span and end beyond it.
    long end =
        endingFrom(sql, span.last(), 1).stream()
            .map(OwnedRange::range)
            .filter(range -> range.contains(span.last()))
            .mapToLong(NumberRange::last)
            .findFirst()
            .orElse(span.last());
    String next = "last_number >= ? AND last_number <= ? ORDER BY last_number LIMIT ?";
    if (realm == null) {
      return select(sql, next, span.first(), end, limit);
    }
    // The ids of the default realm are those that name none.
    String inRealm = (realm.isEmpty() ? "account NOT" : "account") + Sql.LIKE + " AND ";
    String pattern = AccountIds.of("%", realm.isEmpty() ? "%" : Sql.exactly(realm));
    return select(sql, inRealm + next, pattern, span.first(), end, limit);
  }

  /** Visits the rows that have a number of the {@linkplain Ranges set}, once each and ascending. */
  public void forEachOverlapping(Sql sql, List<NumberRange> set, Consumer<OwnedRange> visitor) {
    int at = 0;
    long from = 0;
    // It reads further ahead each time, so neither one number nor many take long.
    for (int limit = 2; at < set.size(); limit = Math.min(2 * limit, MAX_READ_AHEAD)) {
      List<OwnedRange> rows = endingFrom(sql, Math.max(from, set.get(at).first()), limit);
      for (OwnedRange row : rows) {
        while (at < set.size() && set.get(at).last() < row.range().first()) {
          at++;
        }
        if (at < set.size() && set.get(at).first() <= row.range().last()) {
          visitor.accept(row);
        }
        from = row.range().last() + 1;
      }
      if (rows.size() < limit) {
        return;
      }
    }
  }

  private static List<OwnedRange> endingFrom(Sql sql, long number, int limit) {
    return select(sql, "last_number >= ? ORDER BY last_number LIMIT ?", number, limit);
  }

  /** Replaces some of an account's rows. They were read under {@link Edit.Lock#OWNERS}. */
  public void replace(
      Edit edit, String accountId, List<NumberRange> before, List<NumberRange> after) {
    List<Long> gone = without(before, after).stream().map(NumberRange::first).toList();
    List<NumberRange> fresh = without(after, before);
    for (List<Long> some : Sql.batches(gone)) {
      edit.sql()
          .update(
              "DELETE FROM pc_numbers WHERE first_number IN " + Sql.parameters(some.size()),
              some.toArray());
    }
    edit.sql()
        .updateEach(
            "INSERT INTO pc_numbers (first_number, last_number, account) VALUES (?, ?, ?)",
            fresh,
            range -> Sql.values(range.first(), range.last(), accountId));
    gone.forEach(first -> announce(edit, first));
    fresh.forEach(range -> announce(edit, range.first()));
  }

  private static List<NumberRange> without(List<NumberRange> rows, List<NumberRange> others) {
    Set<NumberRange> kept = new HashSet<>(others);
    return rows.stream().filter(row -> !kept.contains(row)).toList();
  }

  /** Deletes all the numbers of some accounts, whose rows the edit has locked. */
  public static void deleteOf(Edit edit, List<String> accountIds) {
    String theirs = "account IN " + Sql.parameters(accountIds.size());
    List<OwnedRange> rows =
        select(
            edit.sql(), theirs + " LIMIT " + (Edit.MAX_DIRECTORY_NAMES + 1), accountIds.toArray());
    if (!rows.isEmpty()) {
      edit.sql().update("DELETE FROM pc_numbers WHERE " + theirs, accountIds.toArray());
      rows.forEach(row -> announce(edit, row.range().first()));
    }
  }

  private static void announce(Edit edit, long first) {
    edit.announce(Change.Kind.NUMBERS, NumberRange.format(first));
  }

  private static List<OwnedRange> select(Sql sql, String condition, Object... values) {
    return sql.list(
        SELECT + condition,
        row -> new OwnedRange(new NumberRange(row.getLong(1), row.getLong(2)), row.getString(3)),
        values);
  }
}
