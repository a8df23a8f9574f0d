package dev.proxychain.server.internal.account;

import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.credential.Profile;
import dev.proxychain.runtime.Failure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A row of the accounts table. Its secrets are decrypted only on request, on the caller's thread.
 */
public final class StoredAccount {
  static final String SELECT =
      "SELECT id, username, revision, enabled, home_proxy, aliases, secrets FROM pc_accounts";

  private static final Logger log = LoggerFactory.getLogger(StoredAccount.class);

  private final MasterKey key;
  private final long id;
  private final String username;
  private final long revision;
  private final boolean enabled;
  private final @Nullable String homeProxy;
  private final String aliases;
  private final byte[] sealed;

  StoredAccount(ResultSet row, MasterKey key) throws SQLException {
    this.key = key;
    this.id = row.getLong(1);
    this.username = row.getString(2);
    this.revision = row.getLong(3);
    this.enabled = row.getBoolean(4);
    this.homeProxy = row.getString(5);
    this.aliases = row.getString(6);
    this.sealed = row.getBytes(7);
  }

  /** Returns the row's place in a scan. */
  public long id() {
    return id;
  }

  public String username() {
    return username;
  }

  long revision() {
    return revision;
  }

  public boolean enabled() {
    return enabled;
  }

  public @Nullable String homeProxy() {
    return homeProxy;
  }

  public List<String> aliases() {
    return aliases.isEmpty() ? List.of() : List.of(aliases.split(" ", -1));
  }

  /** Returns the schemes allowed, which are none if the row is damaged. */
  public Set<AllowedScheme> schemes() {
    return secrets().map(Secrets::schemes).orElse(Set.of());
  }

  /** Returns what credentials are made from, or nothing if the account is disabled or damaged. */
  public Optional<AccountSecrets> forIssuing() {
    return enabled
        ? secrets()
            .map(
                own ->
                    new AccountSecrets(
                        username, revision, own.key(), own.ha1(), Profile.withAliases(aliases())))
        : Optional.empty();
  }

  private Optional<Secrets> secrets() {
    Optional<Secrets> secrets = key.open(username, sealed);
    if (secrets.isEmpty()) {
      log.error(damage());
    }
    return secrets;
  }

  public User user() {
    Secrets secrets = key.open(username, sealed).orElseThrow(() -> new Failure(damage()));
    return new User(username, secrets, aliases(), homeProxy, enabled);
  }

  private String damage() {
    return "The secrets of %s were altered in the database. Remove the user and add it again."
        .formatted(username);
  }
}
