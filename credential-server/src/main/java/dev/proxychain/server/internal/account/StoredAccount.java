package dev.proxychain.server.internal.account;

import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.internal.directory.Cidr;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.database.Sql;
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
  static final String COLUMNS =
      "id, username, revision, pc_accounts.enabled, home_proxy, aliases, secrets, other_homes, sources,"
          + " caller_id, contact, max_calls, calls_per_minute";

  private static final Logger log = LoggerFactory.getLogger(StoredAccount.class);

  private final MasterKey key;
  private final long id;
  private final String accountId;
  private final long revision;
  private final boolean enabled;
  private final List<String> homeProxies;
  private final String aliases;
  private final byte[] sealed;
  private final String sources;
  private final long callerId;
  private final String contact;
  private final CallLimits limits;

  StoredAccount(ResultSet row, MasterKey key) throws SQLException {
    this.key = key;
    this.id = row.getLong(1);
    this.accountId = row.getString(2);
    this.revision = row.getLong(3);
    this.enabled = row.getBoolean(4);
    this.homeProxies = homes(row.getString(5), row.getString(8));
    this.aliases = row.getString(6);
    this.sealed = row.getBytes(7);
    this.sources = row.getString(9);
    this.callerId = row.getLong(10);
    this.contact = row.getString(11);
    this.limits = new CallLimits(row.getInt(12), row.getInt(13));
  }

  private static List<String> homes(@Nullable String first, String others) {
    if (first == null) {
      return List.of();
    }
    return others.isEmpty() ? List.of(first) : Sql.split(first + " " + others, " ");
  }

  /** Returns the row's place in a scan. */
  public long id() {
    return id;
  }

  /** Returns its realm and name in one: see {@link AccountIds}. */
  public String accountId() {
    return accountId;
  }

  public String name() {
    return AccountIds.nameOf(accountId);
  }

  /** Returns its realm's name, or {@link AccountIds#DEFAULT_REALM}. */
  public String realm() {
    return AccountIds.realmOf(accountId);
  }

  public long revision() {
    return revision;
  }

  public boolean enabled() {
    return enabled;
  }

  public List<String> homeProxies() {
    return homeProxies;
  }

  public Profile profile() {
    if (sources.isEmpty() && callerId == NumberRange.NONE && contact.isEmpty()) {
      return Profile.withAliases(Sql.split(aliases, " ")).withLimits(limits);
    }
    List<Cidr> networks = Sql.split(sources, " ").stream().map(Cidr::parse).toList();
    return new Profile(Sql.split(aliases, " "), networks, callerId, contact, limits);
  }

  /** Returns whether it has no secret. {@link #forIssuing} also checks that with the master key. */
  public boolean isKnownByAddress() {
    return !contact.isEmpty();
  }

  /** Returns the schemes allowed, which are none if it has no secret or the row is damaged. */
  public Set<AllowedScheme> schemes() {
    return secrets().map(Secrets::schemes).orElse(Set.of());
  }

  /** Returns what credentials are made from, or nothing if the account is disabled or damaged. */
  public Optional<AccountSecrets> forIssuing() {
    return enabled
        ? secrets()
            .map(own -> new AccountSecrets(accountId, revision, own.key(), own.ha1(), profile()))
        : Optional.empty();
  }

  private Optional<Secrets> secrets() {
    Optional<Secrets> secrets = open();
    if (secrets.isEmpty()) {
      log.error(damage());
    }
    return secrets;
  }

  // Having no secret is sealed too, so a contact written into a row switches off no password.
  private Optional<Secrets> open() {
    return key.open(accountId, sources, sealed)
        .filter(secrets -> secrets.isNone() == isKnownByAddress());
  }

  public User user() {
    Secrets secrets = open().orElseThrow(() -> Refusal.conflict("secrets", damage()));
    return new User(name(), realm(), secrets, profile(), homeProxies, enabled);
  }

  private String damage() {
    return "The secrets or sources of %s were altered in the database. Remove the user and add it again."
        .formatted(AccountIds.describe(accountId));
  }
}
