package dev.proxychain.server.internal.admin;

import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.number.Numbers;
import dev.proxychain.server.internal.number.OwnedRange;
import dev.proxychain.server.internal.number.Ranges;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An account's numbers. Each is given as {@code +15550100} or {@code +15550010000..+15550010499}.
 */
public final class NumberAdmin {
  /** The most numbers and ranges in one change. */
  public static final int MAX_RANGES = 100_000;

  private static final int MAX_AUDITED = 10;

  private final Context context;
  private final Numbers numbers;

  NumberAdmin(Context context) {
    this.context = context;
    this.numbers = context.home().numbers();
  }

  /** Lists them ascending. A search finds a part of a range's ends, or a whole number inside it. */
  public Page<NumberRange> list(String realm, String name, PageRequest request) {
    List<NumberRange> found =
        context.read(
            sql ->
                numbers.pageOf(
                    sql,
                    context.account(sql, realm, name).accountId(),
                    request.search(),
                    request.after(),
                    request.rows()));
    return request.page(found, NumberRange::first, range -> range);
  }

  /** Gives the account all of these or none, and returns how many numbers it did not own yet. */
  public long add(String realm, String name, List<String> ranges) {
    List<NumberRange> wanted = parse(ranges);
    return context.edit(
        edit -> {
          String id = context.lockAccount(edit, realm, name).accountId();
          edit.lock(Edit.Lock.OWNERS);
          List<NumberRange> own = new ArrayList<>();
          numbers.forEachOverlapping(
              edit.sql(),
              wanted,
              row -> {
                if (!row.accountId().equals(id)) {
                  throw taken(row, wanted);
                }
                own.add(row.range());
              });
          List<NumberRange> fresh = Ranges.minus(wanted, own);
          if (!fresh.isEmpty()) {
            numbers.replace(
                edit, id, own, Ranges.union(Stream.concat(own.stream(), wanted.stream()).toList()));
            audit(edit, "user number add", id, fresh);
          }
          return Ranges.count(fresh);
        });
  }

  // It names only a number that was asked for, since the rest of the row is the other account's.
  private Refusal taken(OwnedRange row, List<NumberRange> wanted) {
    long first = row.range().first();
    long asked =
        wanted.stream().filter(range -> range.last() >= first).findFirst().orElseThrow().first();
    return Refusal.conflict(
        "numbers",
        "The number %s belongs to %s. A number has one owner, so remove it there first."
            .formatted(
                NumberRange.format(Math.max(first, asked)), context.describe(row.accountId())));
  }

  /**
   * Takes away those of these that the account owns, and returns how many numbers that is. It is
   * refused if the account owns no part of one of them.
   */
  public long remove(String realm, String name, List<String> ranges) {
    List<NumberRange> unwanted = parse(ranges);
    return context.edit(
        edit -> {
          String id = context.lockAccount(edit, realm, name).accountId();
          edit.lock(Edit.Lock.OWNERS);
          List<NumberRange> own = new ArrayList<>();
          numbers.forEachOverlapping(
              edit.sql(),
              unwanted,
              row -> {
                if (row.accountId().equals(id)) {
                  own.add(row.range());
                }
              });
          Set<NumberRange> notOwned = new HashSet<>(Ranges.minus(unwanted, own));
          for (NumberRange range : unwanted) {
            if (notOwned.contains(range)) {
              throw Refusal.notFound(
                  "numbers", "%s does not own %s.".formatted(AccountIds.describe(id), range));
            }
          }
          List<NumberRange> kept = Ranges.minus(own, unwanted);
          List<NumberRange> gone = Ranges.minus(own, kept);
          numbers.replace(edit, id, own, kept);
          edit.changedAccount(id);
          audit(edit, "user number remove", id, gone);
          return Ranges.count(gone);
        });
  }

  private static List<NumberRange> parse(List<String> ranges) {
    if (ranges.isEmpty() || ranges.size() > MAX_RANGES) {
      throw Refusal.invalid("numbers", "Give 1 to " + MAX_RANGES + " numbers or ranges at a time.");
    }
    List<NumberRange> parsed = new ArrayList<>();
    for (String text : ranges) {
      try {
        parsed.add(NumberRange.parse(text));
      } catch (IllegalArgumentException e) {
        String which = ranges.size() == 1 ? "" : " See item " + (parsed.size() + 1) + ".";
        throw Refusal.invalid("numbers", e.getMessage() + "." + which);
      }
    }
    return Ranges.union(parsed);
  }

  private static void audit(Edit edit, String action, String accountId, List<NumberRange> ranges) {
    String first =
        ranges.stream()
            .limit(MAX_AUDITED)
            .map(NumberRange::toString)
            .collect(Collectors.joining(" "));
    String more =
        ranges.size() > MAX_AUDITED ? " and " + (ranges.size() - MAX_AUDITED) + " more" : "";
    edit.audit(action, AccountIds.describe(accountId) + " " + first + more);
  }
}
