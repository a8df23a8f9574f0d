package dev.proxychain.server.internal.directory;

import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.number.OwnedRange;
import dev.proxychain.server.internal.proxy.Scope;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The present state of all that some entries of the change log name. Thread-safe. */
public final class ChangedRows {
  private final Map<String, StoredAccount> accounts;
  private final Map<String, RealmSettings> realms;
  private final Map<Long, OwnedRange> numbers;

  public ChangedRows(Home home, List<Change> changes) {
    accounts = home.accounts().find(names(changes, Set.of(Change.Kind.ACCOUNT, Change.Kind.TRUNK)));
    realms = home.realms().find(names(changes, Set.of(Change.Kind.REALM)));
    numbers =
        home.numbers()
            .find(
                names(changes, Set.of(Change.Kind.NUMBERS)).stream()
                    .map(NumberRange::numberIn)
                    .toList());
  }

  private static List<String> names(List<Change> changes, Set<Change.Kind> kinds) {
    return changes.stream()
        .filter(change -> kinds.contains(change.kind()))
        .map(Change::name)
        .distinct()
        .toList();
  }

  /** Returns whether the account is now an enabled home user of the proxy. */
  public boolean isAtHome(String accountId, String proxy) {
    StoredAccount account = accounts.get(accountId);
    return account != null && account.enabled() && account.homeProxies().contains(proxy);
  }

  /** Returns what the change means for a proxy's directory, if anything. */
  public Optional<DirectoryEntry> entryFor(Change change, Scope scope) {
    String name = change.name();
    return switch (change.kind()) {
      case REALM -> scope.hasRealm(name) ? Optional.of(realm(name)) : Optional.empty();
      case NUMBERS -> {
        long first = NumberRange.numberIn(name);
        yield Entries.numbers(numbers.get(first), scope)
            .or(() -> Optional.of(new DirectoryEntry.NoNumbers(first)));
      }
      case TRUNK ->
          scope.hasRealmOf(name)
              ? Entries.trunk(accounts.get(name), scope)
                  .or(() -> Optional.of(new DirectoryEntry.NoTrunk(name)))
              : Optional.empty();
      case START, ACCOUNT, MANY_ADDED, EVERYTHING, PROXY, DIRECTORY -> Optional.empty();
    };
  }

  private DirectoryEntry realm(String name) {
    RealmSettings settings = realms.get(name);
    return settings == null ? new DirectoryEntry.NoRealm(name) : new DirectoryEntry.Realm(settings);
  }
}
