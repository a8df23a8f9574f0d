package dev.proxychain.server.internal.admin;

import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.account.AccountRows;
import dev.proxychain.server.internal.account.Accounts;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.account.TrunkNetworks;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.database.Sql;
import dev.proxychain.server.internal.realm.Realms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The accounts of a realm. Each change reads and writes under the lock of the account's row.
 *
 * <p>An {@code expectedVersion} is a {@link UserView#version}, or null for whichever it has.
 */
public final class UserAdmin {
  private final Context context;
  private final AccountRows rows;
  private final Realms realms;

  UserAdmin(Context context) {
    this.context = context;
    this.rows = context.home().accounts().rows();
    this.realms = context.home().realms();
  }

  public UserView get(String realm, String name) {
    return view(context.read(sql -> context.account(sql, realm, name)));
  }

  /** Lists them oldest first. A search looks in names and aliases, and minds the case. */
  public Page<UserView> list(String realm, PageRequest request) {
    List<StoredAccount> found =
        context.read(
            sql ->
                rows.pageOfRealm(
                    sql,
                    realms.idOf(context.realm(sql, realm)),
                    request.search(),
                    request.after(),
                    request.rows()));
    return request.page(found, StoredAccount::id, this::view);
  }

  /**
   * Visits accounts, oldest first.
   *
   * @param realm null for every realm that the actor sees
   * @param homeProxy null for all accounts, and otherwise only its home users
   */
  public void forEach(
      @Nullable String realm, @Nullable String homeProxy, Consumer<UserView> visitor) {
    if (realm != null && homeProxy == null) {
      PageRequest.forEach(request -> list(realm, request), visitor);
      return;
    }
    String only =
        realm == null ? context.actor().realm() : context.read(sql -> context.realm(sql, realm));
    context
        .home()
        .accounts()
        .scan(
            homeProxy,
            page ->
                page.stream()
                    .filter(
                        account ->
                            only == null || only.equals(context.realmOf(account.accountId())))
                    .forEach(account -> visitor.accept(view(account))));
  }

  /** Finds accounts by the start of a name or a number, in every realm that the actor sees. */
  public AccountSearch.Result search(String text, int limit) {
    return AccountSearch.run(context, text, limit);
  }

  private UserView view(StoredAccount account) {
    return UserView.of(context.realmOf(account.accountId()), account);
  }

  /** Adds an account, unless the realm has one of that name. */
  public Saved<UserView> create(String realm, String name, UserFields fields) {
    return put(
        realm,
        name,
        stored -> {
          if (stored != null) {
            throw Refusal.conflict(
                "name", "The user " + AccountIds.describe(stored.accountId()) + " exists.");
          }
          return fields;
        });
  }

  /**
   * Adds the account or replaces it, with fields that are chosen under the row's lock. Fields that
   * are not named get their defaults, but its secret and its numbers stay.
   *
   * @param choice is given null if there is no such account; it may throw, and may run again
   */
  public Saved<UserView> put(
      String realm, String name, Function<@Nullable UserView, UserFields> choice) {
    return context.edit(
        edit -> {
          String realmName = context.realm(edit.sql(), realm);
          String realmId = realms.idOf(realmName);
          requireName(name, realmId, realmName);
          edit.auditIn(realmName);
          String id = AccountIds.of(name, realmId);
          StoredAccount stored = rows.lock(edit.sql(), List.of(id)).get(id);
          UserFields fields = choice.apply(stored == null ? null : view(stored));
          return stored == null
              ? insert(edit, fields.replace(name, realmId, realmName, Secrets.NONE))
              : update(
                  edit, stored, fields.replace(name, realmId, realmName, stored.user().secrets()));
        });
  }

  private static void requireName(String name, String realmId, String realmName) {
    User.requireName(name, realmId);
    if (!Sql.canStore(name)) {
      throw Refusal.invalid("name", "A user name must be valid Unicode.");
    }
    // Phones may send "user@realm" for "user", so an account of that name could never log in.
    if (name.endsWith("@" + realmName)) {
      throw Refusal.invalid(
          "name", "A user name does not include the realm. Leave out @" + realmName + ".");
    }
  }

  /** Changes the fields that are named. A password keeps the schemes unless they are named too. */
  public Saved<UserView> patch(
      String realm, String name, UserFields fields, @Nullable Long expectedVersion) {
    return amend(
        realm, name, expectedVersion, user -> fields.amend(user, realms.nameOf(user.realm())));
  }

  /** Changes the fields that are chosen under the row's lock. The choice may throw or run again. */
  public Saved<UserView> patch(String realm, String name, Function<UserView, UserFields> choice) {
    return context.edit(
        edit -> {
          StoredAccount stored = context.lockAccount(edit, realm, name);
          UserView before = view(stored);
          return update(edit, stored, choice.apply(before).amend(stored.user(), before.realm()));
        });
  }

  public Saved<UserView> addAlias(String realm, String name, String alias) {
    return amend(
        realm,
        name,
        null,
        user ->
            user.withAliases(Stream.concat(user.aliases().stream(), Stream.of(alias)).toList()));
  }

  public Saved<UserView> removeAlias(String realm, String name, String alias) {
    return amend(
        realm,
        name,
        null,
        user -> {
          if (!user.aliases().contains(alias)) {
            throw Refusal.notFound(
                "aliases",
                "%s has no alias %s."
                    .formatted(AccountIds.describe(user.accountId()), Context.shown(alias)));
          }
          return user.withAliases(UserAudit.without(user.aliases(), List.of(alias)));
        });
  }

  private Saved<UserView> amend(
      String realm, String name, @Nullable Long expectedVersion, UnaryOperator<User> change) {
    return context.edit(
        edit -> {
          StoredAccount stored = context.lockAccount(edit, realm, name);
          Refusal.requireVersion(expectedVersion, stored.revision());
          return update(edit, stored, change.apply(stored.user()));
        });
  }

  /** Starts a new epoch and changes nothing else, so that every proxy drops its bindings. */
  public void endRegistrations(String realm, String name) {
    context.change(
        edit -> {
          StoredAccount stored = context.lockAccount(edit, realm, name);
          rows.update(edit, List.of(new AccountRows.Update(stored, stored.user(), true)));
          edit.audit("user unregister", AccountIds.describe(stored.accountId()));
        });
  }

  /** Audits what is about to be asked of the proxies that serve an account. */
  public void audit(UserView user, String action, String detail) {
    context.change(
        edit -> {
          edit.auditIn(user.realm());
          edit.audit(action, (AccountIds.describe(user.accountId()) + " " + detail).strip());
        });
  }

  /** Deletes the account and its numbers. */
  public void remove(String realm, String name, @Nullable Long expectedVersion) {
    context.change(
        edit -> {
          StoredAccount stored = context.lockAccount(edit, realm, name);
          Refusal.requireVersion(expectedVersion, stored.revision());
          rows.delete(edit, List.of(stored));
          edit.audit("user remove", AccountIds.describe(stored.accountId()));
        });
  }

  /** Returns the warnings that these aliases, by their accounts' ids, would get if added now. */
  public List<String> aliasWarnings(Map<String, List<String>> aliases) {
    List<AliasWarnings.Held> all = new ArrayList<>();
    aliases.forEach((id, own) -> own.forEach(alias -> all.add(new AliasWarnings.Held(id, alias))));
    return context.read(sql -> AliasWarnings.of(context, sql, all));
  }

  /**
   * Visits a warning for each stored alias that proxies do not honour. Adding an account or a
   * number can invalidate an alias, and gives no warning.
   *
   * @param realm null for every realm that the actor sees
   */
  public void forEachAliasWarning(@Nullable String realm, Consumer<String> visitor) {
    String only = realm != null ? realm : context.actor().realm();
    String realmId =
        only == null ? null : realms.idOf(context.read(sql -> context.realm(sql, only)));
    for (List<StoredAccount> page = withAliases(realmId, 0);
        !page.isEmpty();
        page = withAliases(realmId, page.get(page.size() - 1).id())) {
      Map<String, List<String>> aliases = new LinkedHashMap<>();
      page.forEach(account -> aliases.put(account.accountId(), account.profile().aliases()));
      aliasWarnings(aliases).forEach(visitor);
    }
  }

  private List<StoredAccount> withAliases(@Nullable String realmId, long afterId) {
    return context.read(sql -> rows.pageWithAliases(sql, realmId, afterId, Accounts.PAGE));
  }

  private Saved<UserView> insert(Edit edit, User user) {
    String realm = realms.nameOf(user.realm());
    if (!realms.keep(edit, realm)) {
      throw Context.noRealm(realm);
    }
    List<String> warnings = check(edit, user, Profile.PLAIN, List.of());
    rows.insert(edit, List.of(user));
    UserAudit.added(edit, user);
    return new Saved<>(UserView.of(realm, user, edit.revision()), true, true, warnings);
  }

  private Saved<UserView> update(Edit edit, StoredAccount stored, User after) {
    String realm = realms.nameOf(after.realm());
    User before = stored.user();
    if (after.equals(before)) {
      return new Saved<>(UserView.of(realm, after, stored.revision()), false, false, List.of());
    }
    List<String> warnings = check(edit, after, before.profile(), before.homeProxies());
    var update = new AccountRows.Update(stored, after, false);
    rows.update(edit, List.of(update));
    UserAudit.changed(edit, before, after);
    return new Saved<>(UserView.of(realm, after, update.revision(edit)), false, true, warnings);
  }

  /** Checks what is new of an account against other rows, and returns the warnings. */
  private List<String> check(Edit edit, User user, Profile earlier, List<String> earlierHomes) {
    if (user.secrets().isNone()) {
      requireOwnSources(edit, user);
    }
    long callerId = user.profile().callerId();
    if (callerId != NumberRange.NONE && callerId != earlier.callerId()) {
      requireCallerId(edit, user, callerId);
    }
    List<String> warnings = new ArrayList<>();
    for (String proxy : UserAudit.without(user.homeProxies(), earlierHomes)) {
      context.home().proxies().warningIfAbsent(edit.sql(), proxy).ifPresent(warnings::add);
    }
    warnings.addAll(
        AliasWarnings.of(
            context,
            edit.sql(),
            user.accountId(),
            UserAudit.without(user.aliases(), earlier.aliases())));
    return warnings;
  }

  private void requireOwnSources(Edit edit, User user) {
    Optional<TrunkNetworks.Overlap> overlap = TrunkNetworks.overlapOf(edit, user);
    if (overlap.isPresent()) {
      throw Refusal.conflict(
          "sources",
          "The source %s overlaps one of %s, which has no secret either. Narrow it, or use a password."
              .formatted(overlap.get().source(), context.describe(overlap.get().accountId())));
    }
  }

  private void requireCallerId(Edit edit, User user, long number) {
    Optional<String> owner = context.home().numbers().ownerOf(edit.sql(), number);
    if (owner.isPresent() && !AccountIds.realmOf(owner.get()).equals(user.realm())) {
      throw Refusal.conflict(
          "callerId",
          "The number %s belongs to %s. Choose a caller id that no other realm owns."
              .formatted(NumberRange.format(number), context.describe(owner.get())));
    }
  }
}
