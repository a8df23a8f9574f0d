package dev.proxychain.server.internal.directory;

import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.number.OwnedRange;
import dev.proxychain.server.internal.proxy.Scope;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a row into an entry, if a proxy may have it. */
final class Entries {
  private Entries() {}

  static Optional<DirectoryEntry> numbers(@Nullable OwnedRange row, Scope scope) {
    return row != null && scope.hasRealmOf(row.accountId())
        ? Optional.of(new DirectoryEntry.Numbers(row.range(), row.accountId()))
        : Optional.empty();
  }

  static Optional<DirectoryEntry> trunk(@Nullable StoredAccount row, Scope scope) {
    return row != null
            && row.isKnownByAddress()
            && scope.hasAccount(row.accountId(), row.homeProxies())
        ? row.forIssuing()
            .map(
                trunk ->
                    new DirectoryEntry.Trunk(trunk.accountId(), trunk.revision(), trunk.profile()))
        : Optional.empty();
  }
}
