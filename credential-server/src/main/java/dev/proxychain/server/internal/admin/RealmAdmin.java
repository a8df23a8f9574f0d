package dev.proxychain.server.internal.admin;

import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.server.internal.account.AccountRows;
import dev.proxychain.server.internal.account.Accounts;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.database.Sql;
import dev.proxychain.server.internal.realm.Hostnames;
import dev.proxychain.server.internal.realm.Realms;
import dev.proxychain.server.internal.realm.StoredRealm;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The realms. They change one at a time.
 *
 * <p>An {@code expectedVersion} is a {@link RealmView#version}, or null for whichever it has.
 */
public final class RealmAdmin {
  private static final Set<String> COUNTRIES = Set.of(Locale.getISOCountries());

  private final Context context;
  private final Realms realms;

  RealmAdmin(Context context) {
    this.context = context;
    this.realms = context.home().realms();
  }

  public RealmView get(String name) {
    return view(context.read(sql -> context.storedRealm(sql, name)));
  }

  /** Lists them by name. A search looks in names and domains, in any case. */
  public Page<RealmView> list(PageRequest request) {
    String only = context.actor().realm();
    if (only == null) {
      return request.page(
          realms.search(request.search(), request.cursor(), request.rows()),
          StoredRealm::name,
          this::view);
    }
    RealmView own = get(only);
    boolean listed =
        only.compareTo(request.cursor()) > 0
            && Stream.concat(Stream.of(Syntax.lowerCase(only)), own.settings().domains().stream())
                .anyMatch(host -> host.contains(Syntax.lowerCase(request.search())));
    return new Page<>(listed ? List.of(own) : List.of(), null);
  }

  private RealmView view(StoredRealm realm) {
    return view(realm.settings(), realm.version());
  }

  private RealmView view(RealmSettings settings, long version) {
    return new RealmView(settings, settings.name().equals(context.home().realm()), version);
  }

  /** Adds a realm, unless there is one of that name. */
  public Saved<RealmView> create(String name, RealmFields fields) {
    return save(
        name,
        fields,
        stored -> {
          if (stored != null) {
            throw Refusal.conflict("realm", "The realm " + stored.name() + " exists.");
          }
        });
  }

  /** Adds the realm or replaces its settings. One that exists keeps the spelling of its name. */
  public Saved<RealmView> put(String name, RealmFields fields, @Nullable Long expectedVersion) {
    return save(
        name,
        fields,
        stored ->
            Refusal.requireVersion(expectedVersion, stored == null ? null : stored.version()));
  }

  private Saved<RealmView> save(
      String name, RealmFields fields, Consumer<@Nullable StoredRealm> precondition) {
    return context.edit(
        edit -> {
          edit.lock(Edit.Lock.REALMS);
          Optional<String> spelling = realms.spellingOf(edit.sql(), name);
          if (!context.actor().sees(spelling.orElse(name))) {
            throw Context.noRealm(name);
          }
          StoredRealm stored = spelling.flatMap(real -> realms.find(edit.sql(), real)).orElse(null);
          precondition.accept(stored);
          return stored == null
              ? insert(edit, name, fields)
              : update(edit, stored, apply(edit.sql(), fields, RealmSettings.named(stored.name())));
        });
  }

  /** Changes the fields that are named. */
  public Saved<RealmView> patch(String name, RealmFields fields, @Nullable Long expectedVersion) {
    return context.edit(
        edit -> {
          StoredRealm stored = lock(edit, name, expectedVersion);
          return update(edit, stored, apply(edit.sql(), fields, stored.settings()));
        });
  }

  /**
   * Deletes the realm and its tokens, and takes it off the callers of others.
   *
   * @param withUsers whether to delete its accounts and their numbers, rather than refuse
   */
  public void remove(String name, boolean withUsers, @Nullable Long expectedVersion) {
    context.change(
        edit -> {
          RealmSettings realm = lock(edit, name, expectedVersion).settings();
          if (realm.name().equals(context.home().realm())) {
            throw Refusal.conflict(
                "default",
                "The realm " + realm.name() + " is the default one, which cannot be removed.");
          }
          realms.lockForRemoval(edit, realm.name());
          long users = removeUsers(edit, realm.name(), withUsers);
          for (RealmSettings other : realms.calledBy(edit.sql(), realm.name())) {
            List<String> callers = UserAudit.without(other.callers(), List.of(realm.name()));
            realms.update(edit, other, other.withCallers(callers));
          }
          realms.delete(edit, realm);
          edit.auditIn(realm.name());
          edit.audit("realm remove", realm.name() + (users == 0 ? "" : ": " + users + " accounts"));
        });
  }

  private long removeUsers(Edit edit, String realm, boolean allowed) {
    AccountRows rows = context.home().accounts().rows();
    long removed = 0;
    for (List<StoredAccount> page = rows.pageOfRealm(edit.sql(), realm, "", 0, Accounts.PAGE);
        !page.isEmpty();
        page =
            rows.pageOfRealm(
                edit.sql(), realm, "", page.get(page.size() - 1).id(), Accounts.PAGE)) {
      if (!allowed) {
        throw Refusal.conflict(
            "withUsers", "The realm " + realm + " has users. Remove them first, or with it.");
      }
      Collection<StoredAccount> locked =
          rows.lock(edit.sql(), page.stream().map(StoredAccount::accountId).toList()).values();
      rows.delete(edit, locked);
      removed += locked.size();
    }
    return removed;
  }

  private StoredRealm lock(Edit edit, String name, @Nullable Long expectedVersion) {
    edit.lock(Edit.Lock.REALMS);
    StoredRealm stored = context.storedRealm(edit.sql(), name);
    Refusal.requireVersion(expectedVersion, stored.version());
    return stored;
  }

  private Saved<RealmView> insert(Edit edit, String name, RealmFields fields) {
    if (!Hostnames.isValid(name)) {
      throw Refusal.invalid("realm", "A realm's name is " + Hostnames.RULE + ".");
    }
    requireFree(edit.sql(), "host", List.of(name), name);
    RealmSettings settings = apply(edit.sql(), fields, RealmSettings.named(name));
    realms.insert(edit, List.of(settings));
    audit(edit, "realm add", settings);
    return new Saved<>(view(settings, edit.revision()), true, true, List.of());
  }

  private Saved<RealmView> update(Edit edit, StoredRealm stored, RealmSettings after) {
    if (after.equals(stored.settings())) {
      return new Saved<>(view(stored), false, false, List.of());
    }
    realms.update(edit, stored.settings(), after);
    audit(edit, "realm set", after);
    return new Saved<>(view(after, edit.revision()), false, true, List.of());
  }

  private static void audit(Edit edit, String action, RealmSettings realm) {
    edit.auditIn(realm.name());
    edit.audit(
        action,
        Stream.of(
                "domains=" + String.join(",", realm.domains()),
                "country=" + realm.country(),
                "callers=" + String.join(",", realm.callers()),
                "maxCalls=" + LimitFields.text(realm.limits().maxCalls()),
                "callsPerMinute=" + LimitFields.text(realm.limits().callsPerMinute()))
            .filter(field -> !field.endsWith("="))
            .reduce(realm.name(), (subject, field) -> subject + " " + field));
  }

  private RealmSettings apply(Sql sql, RealmFields fields, RealmSettings base) {
    return new RealmSettings(
        base.name(),
        fields.domains() == null ? base.domains() : domains(sql, fields.domains(), base.name()),
        fields.country() == null ? base.country() : country(fields.country()),
        fields.callers() == null ? base.callers() : callers(sql, fields.callers(), base.name()),
        fields.limits().applyTo(base.limits()));
  }

  private List<String> domains(Sql sql, List<String> given, String realm) {
    requireFew("domains", given);
    List<String> domains =
        given.stream()
            .map(Hostnames::normalize)
            .filter(domain -> !domain.equals(Hostnames.normalize(realm)))
            .distinct()
            .toList();
    if (!domains.stream().allMatch(Hostnames::isValid)) {
      throw Refusal.invalid("domains", "A domain is " + Hostnames.RULE + ".");
    }
    requireFree(sql, "domains", domains, realm);
    return domains;
  }

  private void requireFree(Sql sql, String field, List<String> hosts, String realm) {
    realms
        .ownersOf(sql, hosts)
        .forEach(
            (host, owner) -> {
              if (!owner.equals(realm)) {
                throw Refusal.conflict(
                    field,
                    "The host %s belongs to %s. A host has one realm, so remove it there first."
                        .formatted(host, context.describeRealm(owner)));
              }
            });
  }

  private static String country(String given) {
    String code = given.toUpperCase(Locale.ROOT);
    if (!code.isEmpty() && !(given.matches("[A-Za-z]{2}") && COUNTRIES.contains(code))) {
      throw Refusal.invalid(
          "country", "A country is its two letters in ISO 3166, such as US or GB.");
    }
    return code;
  }

  private List<String> callers(Sql sql, List<String> given, String realm) {
    requireFew("callers", given);
    Set<String> callers = new LinkedHashSet<>();
    for (String caller : given) {
      if (caller.equals(RealmSettings.ANY_CALLER)) {
        callers.add(caller);
      } else if (!Syntax.lowerCase(caller).equals(Syntax.lowerCase(realm))) {
        callers.add(
            realms
                .spellingOf(sql, caller)
                .orElseThrow(
                    () ->
                        Refusal.invalid(
                            "callers",
                            "There is no realm %s to allow calls from. Add it first."
                                .formatted(Context.shown(caller)))));
      }
    }
    return callers.contains(RealmSettings.ANY_CALLER)
        ? List.of(RealmSettings.ANY_CALLER)
        : List.copyOf(callers);
  }

  private static void requireFew(String field, List<String> values) {
    if (values.size() > RealmSettings.MAX_LISTED) {
      throw Refusal.invalid(
          field, "A realm has at most %d %s.".formatted(RealmSettings.MAX_LISTED, field));
    }
  }
}
