package dev.proxychain.server.internal.migration;

import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.account.AllowedScheme;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.account.User;
import java.security.MessageDigest;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Decides what an import makes of an account that exists. What an operator has restricted here
 * stays restricted.
 *
 * @param replacesAliases whether the source has a column for them
 */
record Merge(boolean replacesAliases) implements BinaryOperator<User> {
  @Override
  public User apply(User stored, User given) {
    if (stored.secrets().isNone()) {
      throw new Failure(
          "Nothing was imported: %s is known by its address, and has no secret. Remove the row or the user."
              .formatted(AccountIds.describe(stored.accountId())));
    }
    var merged =
        new User(
            stored.name(),
            stored.realm(),
            secrets(stored, given.secrets()),
            stored.profile(),
            given.homeProxies().isEmpty() ? stored.homeProxies() : given.homeProxies(),
            stored.enabled() && given.enabled());
    return replacesAliases ? merged.withAliases(given.aliases()) : merged;
  }

  private static Secrets secrets(User account, Secrets given) {
    Secrets stored = account.secrets();
    if (stored.ha1().isEmpty()) {
      if (given.key() == null) {
        throw new Failure(
            ("Nothing was imported: %s allows only Proxychain, and its row has neither a password"
                    + " nor ha1. Remove the row or the user.")
                .formatted(AccountIds.describe(account.accountId())));
      }
      return given.allowingOnly(Set.of(AllowedScheme.PC));
    }
    if (addsNothing(given.ha1(), stored.ha1())) {
      return stored;
    }
    boolean digestByChoice = stored.key() == null && stored.ha1().get(Ha1Kind.MD5) != null;
    return digestByChoice ? given.allowingOnly(Set.of(AllowedScheme.DIGEST)) : given;
  }

  // Fewer hashes of the same password are no change.
  private static boolean addsNothing(Ha1Set given, Ha1Set stored) {
    return Stream.of(Ha1Kind.values())
        .allMatch(
            kind ->
                given.get(kind) == null
                    || MessageDigest.isEqual(given.get(kind), stored.get(kind)));
  }
}
