package dev.proxychain.server.internal.account;

import static java.util.Objects.requireNonNull;

import dev.proxychain.AccountKey;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.change.ChangeLog;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.DatabaseFailure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The account store. Thread-safe, and every method blocks. A change is on disk when it returns. */
public final class Accounts {
  /** The accounts that a scan reads at a time. */
  public static final int PAGE = 1000;

  private final String realm;
  private final Database database;
  private final ChangeLog changes;
  private final AccountRows rows;

  public Accounts(String realm, Database database, ChangeLog changes, MasterKey key) {
    this.realm = realm;
    this.database = database;
    this.changes = changes;
    this.rows = new AccountRows(key);
  }

  public void add(User user) {
    // Phones may send "user@realm" for "user", so an account of that name could never log in.
    if (user.name().endsWith("@" + realm)) {
      throw new Failure("A user name does not include the realm. Leave out @" + realm + ".");
    }
    try {
      changes.edit(
          edit -> {
            rows.insert(edit, List.of(user));
            edit.audit("user add", user.name());
          });
    } catch (DatabaseFailure e) {
      if (e.isDuplicate()) {
        throw new Failure(
            "The user " + user.name() + " exists. Use 'user passwd' to change its password.", e);
      }
      throw e;
    }
  }

  /** Sets the password, for the given schemes or, if there are none, those that it allows now. */
  public void changePassword(String name, String password, Set<AllowedScheme> schemes) {
    Secrets secrets = Secrets.fromPassword(name, realm, password);
    update(
        "user passwd",
        name,
        "",
        user ->
            user.withSecrets(
                secrets.allowingOnly(schemes.isEmpty() ? user.secrets().schemes() : schemes)));
  }

  /** Replaces the secrets with a key, which allows Proxychain only. */
  public void changeKey(String name, AccountKey key) {
    update("user passwd", name, "", user -> user.withSecrets(Secrets.fromKey(key)));
  }

  public void setEnabled(String name, boolean enabled) {
    update(enabled ? "user enable" : "user disable", name, "", user -> user.withEnabled(enabled));
  }

  public void setHomeProxy(String name, @Nullable String proxy) {
    update("user move", name, proxy == null ? "" : proxy, user -> user.withHomeProxy(proxy));
  }

  public void addAlias(String name, String alias) {
    update(
        "user alias add",
        name,
        alias,
        user ->
            user.withAliases(Stream.concat(user.aliases().stream(), Stream.of(alias)).toList()));
  }

  public void removeAlias(String name, String alias) {
    update(
        "user alias remove",
        name,
        alias,
        user -> {
          List<String> aliases = new ArrayList<>(user.aliases());
          if (!aliases.remove(alias)) {
            throw new Failure(name + " has no alias " + alias + ". See 'user list'.");
          }
          return user.withAliases(aliases);
        });
  }

  private void update(String action, String name, String detail, UnaryOperator<User> change) {
    changes.edit(
        edit -> {
          StoredAccount account = lock(edit, name);
          rows.update(edit, List.of(new AccountRows.Update(account, change.apply(account.user()))));
          edit.audit(action, (name + " " + detail).strip());
        });
  }

  public void remove(String name) {
    changes.edit(
        edit -> {
          rows.delete(edit, lock(edit, name));
          edit.audit("user remove", name);
        });
  }

  private StoredAccount lock(Edit edit, String name) {
    StoredAccount account = rows.lock(edit.sql(), List.of(name)).get(name);
    if (account == null) {
      throw new Failure(
          "There is no user " + name + ". Names are case-sensitive; see 'user list'.");
    }
    return account;
  }

  /**
   * Stores all the users that {@code source} puts or, if it throws, none.
   *
   * @param origin where they come from, for the audit log
   * @param merge given the stored user and the one put, returns the one to keep; it may run twice
   */
  public BulkUpsert.Totals upsert(
      String origin, BinaryOperator<User> merge, Consumer<BulkUpsert> source) {
    var result = new AtomicReference<BulkUpsert.Totals>();
    changes.edit(
        edit -> {
          var bulk = new BulkUpsert(rows, edit, merge);
          source.accept(bulk);
          BulkUpsert.Totals totals = bulk.flush();
          edit.audit(
              "user import",
              "%s: %d added, %d changed".formatted(origin, totals.added(), totals.changed()));
          result.set(totals);
        });
    return requireNonNull(result.get());
  }

  /** Looks up several accounts with one statement. */
  public Map<String, StoredAccount> find(Collection<String> names) {
    return database.read(sql -> rows.find(sql, names));
  }

  /**
   * Returns the next accounts of a scan, which starts at id 0 and ends with an empty page.
   *
   * @param homeProxy null for all accounts
   */
  public List<StoredAccount> page(@Nullable String homeProxy, long afterId, int limit) {
    return database.read(
        sql ->
            homeProxy == null
                ? rows.select(sql, "id > ? ORDER BY id LIMIT ?", afterId, limit)
                // H2 reads in an index's order only if the ordering starts as the index does.
                : rows.select(
                    sql,
                    "home_proxy = ? AND id > ? ORDER BY home_proxy, id LIMIT ?",
                    homeProxy,
                    afterId,
                    limit));
  }

  /** Visits all accounts, or a proxy's home users, a page at a time and oldest first. */
  public void scan(@Nullable String homeProxy, Consumer<List<StoredAccount>> visitor) {
    for (List<StoredAccount> page = page(homeProxy, 0, PAGE);
        !page.isEmpty();
        page = page(homeProxy, page.get(page.size() - 1).id(), PAGE)) {
      visitor.accept(page);
    }
  }

  public long countHomeUsers(String proxy) {
    return database.read(
        sql ->
            sql.number("SELECT COUNT(*) FROM pc_accounts WHERE home_proxy = ? AND enabled", proxy));
  }
}
