package dev.proxychain.server.internal.realm;

import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.server.internal.change.AuditLog;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The realm store. Thread-safe, and every method blocks. Names are the real ones, also that of the
 * default realm. A writer holds {@link Edit.Lock#REALMS} from before it reads what it changes.
 */
public final class Realms {
  private static final String SELECT =
      "SELECT name, domains, country, callers, version, audit_from, max_calls, calls_per_minute"
          + " FROM pc_realms WHERE ";

  private final Realm defaultRealm;
  private final Database database;

  public Realms(String defaultRealm, Database database) {
    this.defaultRealm = new Realm(defaultRealm, List.of());
    this.database = database;
  }

  /** Writes the row that a new deployment starts with. */
  public static void createDefault(Edit edit, String name) {
    edit.sql()
        .update(
            "INSERT INTO pc_realms (name, domains, country, callers, version, audit_from)"
                + " VALUES (?, '', '', '', ?, 0)",
            name,
            edit.revision());
  }

  /** Returns how accounts' ids spell the realm. */
  public String idOf(String name) {
    return name.equals(defaultRealm.name()) ? AccountIds.DEFAULT_REALM : name;
  }

  /** Undoes {@link #idOf}. */
  public String nameOf(String id) {
    return id.equals(AccountIds.DEFAULT_REALM) ? defaultRealm.name() : id;
  }

  /** Returns the next realms by name. A scan starts at the empty name. */
  public List<RealmSettings> page(String afterName, int limit) {
    return search("", afterName, limit).stream().map(StoredRealm::settings).toList();
  }

  /** Like {@link #page}, for the realms with the text in their name or a domain, in any case. */
  public List<StoredRealm> search(String text, String afterName, int limit) {
    String pattern = Sql.containing(Syntax.lowerCase(text));
    String matches = "(LOWER(name)%1$s OR domains%1$s)".formatted(Sql.LIKE);
    return database.read(
        sql ->
            text.isEmpty()
                ? select(sql, "name > ? ORDER BY name LIMIT ?", afterName, limit)
                : select(
                    sql,
                    matches + " AND name > ? ORDER BY name LIMIT ?",
                    pattern,
                    pattern,
                    afterName,
                    limit));
  }

  /** Looks up realms by their exact names. */
  public Map<String, RealmSettings> find(Collection<String> names) {
    Map<String, RealmSettings> found = new HashMap<>();
    for (List<String> some : Sql.batches(names)) {
      database
          .read(sql -> select(sql, "name IN " + Sql.parameters(some.size()), some.toArray()))
          .forEach(realm -> found.put(realm.name(), realm.settings()));
    }
    return found;
  }

  /** Looks up a realm by its exact name. */
  public Optional<StoredRealm> find(Sql sql, String name) {
    return select(sql, "name = ?", name).stream().findFirst();
  }

  /** Returns the real name of the realm that has this name in any case. Any text is safe. */
  public Optional<String> spellingOf(Sql sql, String name) {
    return Optional.ofNullable(ownersOf(sql, List.of(name)).get(name))
        .filter(real -> Syntax.lowerCase(real).equals(Syntax.lowerCase(name)));
  }

  /** Returns the realm of each host that is one's name or domain. Any text is safe. */
  public Map<String, String> ownersOf(Sql sql, Collection<String> hosts) {
    List<String> asked =
        hosts.stream()
            .filter(host -> !defaultRealm.hasHost(host))
            .map(Hostnames::normalize)
            .filter(Hostnames::isValid)
            .toList();
    Map<String, String> stored = new HashMap<>();
    for (List<String> some : Sql.batches(asked)) {
      sql.list(
              "SELECT host, realm FROM pc_realm_hosts WHERE host IN " + Sql.parameters(some.size()),
              row -> Map.entry(row.getString(1), row.getString(2)),
              some.toArray())
          .forEach(row -> stored.put(row.getKey(), row.getValue()));
    }
    Map<String, String> owners = new HashMap<>();
    for (String host : hosts) {
      String owner =
          defaultRealm.hasHost(host) ? defaultRealm.name() : stored.get(Hostnames.normalize(host));
      if (owner != null) {
        owners.put(host, owner);
      }
    }
    return owners;
  }

  /** Keeps the realm from being removed until the edit ends, or returns false if it is gone. */
  public boolean keep(Edit edit, String name) {
    return name.equals(defaultRealm.name())
        || !select(edit.sql(), "name = ?" + database.shareLock(), name).isEmpty();
  }

  /** Waits for the edits that {@link #keep} the realm, and holds up later ones. */
  public void lockForRemoval(Edit edit, String name) {
    select(edit.sql(), "name = ? FOR UPDATE", name);
  }

  /** Returns the realms that list this one among their callers. */
  public List<RealmSettings> calledBy(Sql sql, String name) {
    return select(sql, "callers" + Sql.LIKE, Sql.containing(name)).stream()
        .map(StoredRealm::settings)
        .filter(realm -> realm.callers().contains(name))
        .toList();
  }

  /** Adds realms whose hosts no other has. Their version is the edit's revision. */
  public void insert(Edit edit, List<RealmSettings> realms) {
    long auditFrom = AuditLog.lastId(edit.sql());
    edit.sql()
        .updateEach(
            "INSERT INTO pc_realms (name, domains, country, callers, version, audit_from, max_calls,"
                + " calls_per_minute) VALUES "
                + Sql.parameters(8),
            realms,
            realm ->
                Sql.values(
                    realm.name(),
                    String.join(" ", realm.domains()),
                    realm.country(),
                    String.join("\n", realm.callers()),
                    edit.revision(),
                    auditFrom,
                    realm.limits().maxCalls(),
                    realm.limits().callsPerMinute()));
    insertHosts(edit, realms);
    realms.forEach(realm -> edit.announce(Change.Kind.REALM, realm.name()));
  }

  /** Changes a realm's settings. Its version becomes the edit's revision. */
  public void update(Edit edit, RealmSettings before, RealmSettings after) {
    edit.sql()
        .update(
            "UPDATE pc_realms SET domains = ?, country = ?, callers = ?, max_calls = ?,"
                + " calls_per_minute = ?, version = ? WHERE name = ?",
            String.join(" ", after.domains()),
            after.country(),
            String.join("\n", after.callers()),
            after.limits().maxCalls(),
            after.limits().callsPerMinute(),
            edit.revision(),
            after.name());
    if (!before.domains().equals(after.domains())) {
      deleteHosts(edit, before);
      insertHosts(edit, List.of(after));
    }
    edit.announce(Change.Kind.REALM, after.name());
  }

  /** Deletes a realm that has no accounts, and its tokens. */
  public void delete(Edit edit, RealmSettings realm) {
    deleteHosts(edit, realm);
    edit.sql().update("DELETE FROM pc_tokens WHERE realm = ?", realm.name());
    edit.sql().update("DELETE FROM pc_realms WHERE name = ?", realm.name());
    edit.announce(Change.Kind.REALM, realm.name());
  }

  private void insertHosts(Edit edit, List<RealmSettings> realms) {
    edit.sql()
        .updateEach(
            "INSERT INTO pc_realm_hosts (host, realm) VALUES (?, ?)",
            realms.stream()
                .flatMap(realm -> hostsOf(realm).map(host -> Map.entry(host, realm.name())))
                .toList(),
            row -> Sql.values(row.getKey(), row.getValue()));
  }

  private void deleteHosts(Edit edit, RealmSettings realm) {
    edit.sql()
        .updateEach(
            "DELETE FROM pc_realm_hosts WHERE host = ?",
            hostsOf(realm).toList(),
            host -> Sql.values(host));
  }

  // The default realm's name is known without the database, and need not be a host.
  private Stream<String> hostsOf(RealmSettings realm) {
    return Stream.concat(Stream.of(realm.name()), realm.domains().stream())
        .filter(host -> !defaultRealm.hasHost(host))
        .map(Hostnames::normalize);
  }

  private static List<StoredRealm> select(Sql sql, String condition, Object... values) {
    return sql.list(SELECT + condition, Realms::read, values);
  }

  private static StoredRealm read(ResultSet row) throws SQLException {
    var settings =
        new RealmSettings(
            row.getString(1),
            Sql.split(row.getString(2), " "),
            row.getString(3),
            Sql.split(row.getString(4), "\n"),
            new CallLimits(row.getInt(7), row.getInt(8)));
    return new StoredRealm(settings, row.getLong(5), row.getLong(6));
  }
}
