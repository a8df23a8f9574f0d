package dev.proxychain.server.internal.directory;

import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.number.OwnedRange;
import dev.proxychain.server.internal.proxy.Scope;
import java.util.List;
import java.util.function.Consumer;

/** Reads the whole directory of one proxy, a page at a time: realms, then numbers, then trunks. */
public final class DirectoryScan {
  private enum Part {
    REALMS,
    NUMBERS,
    TRUNKS,
    END
  }

  private final Home home;
  private final Scope scope;
  private Part part = Part.REALMS;
  private String lastRealm = "";
  private long lastNumber;
  private long lastTrunk;

  public DirectoryScan(Home home, Scope scope) {
    this.home = home;
    this.scope = scope;
  }

  public boolean hasNext() {
    return part != Part.END;
  }

  /** Reads at most {@link Wire#MAX_BATCH} rows. The proxy may be entitled to none of them. */
  public List<DirectoryEntry> next() {
    return switch (part) {
      case REALMS -> nextRealms();
      case NUMBERS -> nextNumbers();
      case TRUNKS -> nextTrunks();
      case END -> List.of();
    };
  }

  private List<DirectoryEntry> nextRealms() {
    List<RealmSettings> rows = home.realms().page(lastRealm, Wire.MAX_BATCH);
    moveOn(rows, last -> lastRealm = last.name(), Part.NUMBERS);
    // A bare default realm says nothing, and without it a backup file can stay at version 1.
    return rows.stream()
        .filter(
            realm ->
                scope.hasRealm(realm.name()) && !realm.equals(RealmSettings.named(home.realm())))
        .<DirectoryEntry>map(DirectoryEntry.Realm::new)
        .toList();
  }

  private List<DirectoryEntry> nextNumbers() {
    List<OwnedRange> rows = home.numbers().page(lastNumber, Wire.MAX_BATCH);
    moveOn(rows, last -> lastNumber = last.range().first(), Part.TRUNKS);
    return rows.stream().flatMap(row -> Entries.numbers(row, scope).stream()).toList();
  }

  private List<DirectoryEntry> nextTrunks() {
    List<StoredAccount> rows = home.accounts().knownByAddress(lastTrunk, Wire.MAX_BATCH);
    moveOn(rows, last -> lastTrunk = last.id(), Part.END);
    return rows.stream().flatMap(row -> Entries.trunk(row, scope).stream()).toList();
  }

  private <T> void moveOn(List<T> rows, Consumer<T> continueAfter, Part next) {
    if (rows.size() < Wire.MAX_BATCH) {
      part = next;
    } else {
      continueAfter.accept(rows.get(rows.size() - 1));
    }
  }
}
