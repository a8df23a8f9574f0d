package dev.proxychain.server.internal.admin;

import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.server.internal.database.Sql;
import dev.proxychain.server.internal.number.OwnedRange;
import dev.proxychain.server.internal.number.Ranges;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds the aliases that proxies will not honour, with a few statements for many accounts. */
final class AliasWarnings {
  /** An alias, and the account that lists it. */
  record Held(String accountId, String alias) {
    private SipUri uri() {
      try {
        return SipUri.parse(alias);
      } catch (MalformedException e) {
        throw new IllegalStateException("An account's aliases are checked when it is made", e);
      }
    }
  }

  /** An alias in its holder's realm, with the account and the number that it would be. */
  private record Local(Held held, String namesake, long number) {}

  private final Context context;
  private final Sql sql;
  private final List<String> warnings = new ArrayList<>();

  private AliasWarnings(Context context, Sql sql) {
    this.context = context;
    this.sql = sql;
  }

  static List<String> of(Context context, Sql sql, String accountId, List<String> aliases) {
    return of(context, sql, aliases.stream().map(alias -> new Held(accountId, alias)).toList());
  }

  static List<String> of(Context context, Sql sql, List<Held> aliases) {
    var check = new AliasWarnings(context, sql);
    check.checkOwners(check.checkRealms(aliases));
    return check.warnings;
  }

  private List<Local> checkRealms(List<Held> aliases) {
    Set<String> hosts =
        aliases.stream()
            .map(Held::uri)
            .filter(SipUri::isSip)
            .map(SipUri::host)
            .collect(Collectors.toSet());
    Map<String, String> realms = context.home().realms().ownersOf(sql, hosts);
    List<Local> locals = new ArrayList<>();
    for (Held held : aliases) {
      SipUri uri = held.uri();
      String own = context.realmOf(held.accountId());
      String realm = uri.scheme().equals("tel") ? own : realms.get(uri.host());
      if (realm != null && !realm.equals(own)) {
        warn(held, "lies in " + context.describeRealm(realm));
      } else if (realm != null && Context.isPlainText(uri.user())) {
        long number = NumberRange.numberIn(SipUri.withoutSeparators(uri.user()));
        if (uri.isSip() || number != NumberRange.NONE) {
          locals.add(
              new Local(
                  held, AccountIds.of(uri.user(), AccountIds.realmOf(held.accountId())), number));
        }
      }
    }
    return locals;
  }

  private void checkOwners(List<Local> locals) {
    Set<String> accounts =
        context
            .home()
            .accounts()
            .rows()
            .find(sql, locals.stream().map(Local::namesake).toList())
            .keySet();
    List<NumberRange> numbers =
        locals.stream()
            .filter(local -> local.number() != NumberRange.NONE)
            .map(local -> new NumberRange(local.number(), local.number()))
            .toList();
    NavigableMap<Long, OwnedRange> owned = new TreeMap<>();
    context
        .home()
        .numbers()
        .forEachOverlapping(sql, Ranges.union(numbers), row -> owned.put(row.range().first(), row));
    for (Local local : locals) {
      String holder = local.held().accountId();
      Map.Entry<Long, OwnedRange> below = owned.floorEntry(local.number());
      if (accounts.contains(local.namesake()) && !local.namesake().equals(holder)) {
        warn(local.held(), "is the own address of " + context.describe(local.namesake()));
      } else if (below != null
          && below.getValue().range().contains(local.number())
          && !below.getValue().accountId().equals(holder)) {
        warn(local.held(), "is a number of " + context.describe(below.getValue().accountId()));
      }
    }
  }

  private void warn(Held held, String reason) {
    warnings.add(
        "The alias %s of %s %s, so calls to it do not ring this account."
            .formatted(held.alias(), AccountIds.describe(held.accountId()), reason));
  }
}
