package dev.proxychain.server.internal.admin;

import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.server.internal.account.AccountRows;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.database.Sql;
import dev.proxychain.server.internal.number.OwnedRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds accounts by the start of a name or a number. It reads only short runs of indexes. */
public final class AccountSearch {
  public static final int MAX_LIMIT = 100;

  private static final int MAX_SPELLINGS = 8;

  /**
   * An account.
   *
   * @param numbers the range that matched, or null if the name did
   */
  public record Match(String realm, String name, boolean enabled, @Nullable NumberRange numbers) {}

  /**
   * Exact matches, and then the others.
   *
   * @param more whether some may have been left out
   */
  public record Result(List<Match> matches, boolean more) {}

  private record Hit(String accountId, @Nullable NumberRange numbers, boolean exact) {}

  private final Context context;
  private final Sql sql;
  private final AccountRows rows;
  private final @Nullable String realmId;
  private final int limit;
  private final List<Hit> hits = new ArrayList<>();
  private boolean more;

  private AccountSearch(Context context, Sql sql, int limit) {
    String realm = context.actor().realm();
    this.context = context;
    this.sql = sql;
    this.rows = context.home().accounts().rows();
    this.realmId = realm == null ? null : context.home().realms().idOf(realm);
    this.limit = limit;
  }

  static Result run(Context context, String text, int limit) {
    if (text.isBlank() || !Context.isPlainText(text)) {
      throw Refusal.invalid(
          "q",
          "A search has 1 to %d characters, and no control character."
              .formatted(AuthHeader.MAX_NAME_LENGTH));
    }
    return context.read(sql -> new AccountSearch(context, sql, limit).find(text.strip()));
  }

  private Result find(String text) {
    findIds(text, id -> AccountIds.nameOf(id).equalsIgnoreCase(text));
    int at = text.lastIndexOf('@');
    if (at > 0) {
      findInRealms(text.substring(0, at), text.substring(at + 1));
    }
    String digits = text.replaceAll("^\\+|[-. ()]", "");
    long number = NumberRange.numberIn("+" + digits);
    if (number != NumberRange.NONE) {
      findNumbers(number);
    }
    return result();
  }

  private void findIds(String start, Predicate<String> isExact) {
    for (String spelling : spellingsOf(start)) {
      rows.idsStartingWith(sql, realmId, spelling, limit + 1)
          .forEach(id -> hits.add(new Hit(id, null, isExact.test(id))));
    }
  }

  private void findInRealms(String name, String realmStart) {
    findIds(
        AccountIds.of(name, realmStart),
        id -> AccountIds.describe(id).equalsIgnoreCase(name + "@" + realmStart));
    String defaultRealm = context.home().realm();
    if (defaultRealm.regionMatches(true, 0, realmStart, 0, realmStart.length())) {
      spellingsOf(name).stream()
          .filter(id -> rows.idsStartingWith(sql, realmId, id, 1).contains(id))
          .forEach(id -> hits.add(new Hit(id, null, defaultRealm.equalsIgnoreCase(realmStart))));
    }
  }

  /** The indexes mind the case, so this walks them a letter at a time, trying both of its cases. */
  private List<String> spellingsOf(String text) {
    List<String> spellings = List.of("");
    for (int typed : text.codePoints().toArray()) {
      List<String> cases =
          IntStream.of(typed, Character.toLowerCase(typed), Character.toUpperCase(typed))
              .distinct()
              .mapToObj(Character::toString)
              .toList();
      spellings =
          spellings.stream()
              .flatMap(start -> cases.stream().map(start::concat))
              .filter(
                  start ->
                      cases.size() == 1 || !rows.idsStartingWith(sql, realmId, start, 1).isEmpty())
              .limit(MAX_SPELLINGS)
              .toList();
    }
    return spellings;
  }

  // The numbers that start with 155 are 155, 1550 to 1559, 15500 to 15599, and so on.
  private void findNumbers(long start) {
    for (long width = 1;
        NumberRange.numberIn(NumberRange.format(start * width)) != NumberRange.NONE;
        width *= 10) {
      var span = new NumberRange(start * width, (start + 1) * width - 1);
      List<OwnedRange> found = context.home().numbers().overlapping(sql, realmId, span, limit + 1);
      more |= found.size() > limit;
      found.forEach(
          row -> hits.add(new Hit(row.accountId(), row.range(), row.range().contains(start))));
    }
  }

  private Result result() {
    Map<String, Hit> best = new LinkedHashMap<>();
    hits.stream()
        .sorted(Comparator.comparing(hit -> !hit.exact()))
        .forEach(hit -> best.putIfAbsent(hit.accountId(), hit));
    List<Hit> first = best.values().stream().limit(limit).toList();
    Map<String, StoredAccount> accounts =
        rows.find(sql, first.stream().map(Hit::accountId).toList());
    List<Match> matches = new ArrayList<>();
    for (Hit hit : first) {
      StoredAccount account = accounts.get(hit.accountId());
      if (account != null) {
        matches.add(
            new Match(
                context.realmOf(hit.accountId()),
                account.name(),
                account.enabled(),
                hit.numbers()));
      }
    }
    return new Result(matches, more || best.size() > limit);
  }
}
