package dev.proxychain.server.internal.migration;

import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.admin.RealmAdmin;
import dev.proxychain.server.internal.admin.RealmView;
import dev.proxychain.server.internal.realm.Hostnames;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says which realm a row goes to, by the realms that exist when a reading starts. */
final class Destinations {
  private static final Pattern HOST = Pattern.compile("[\\w-]{1,63}(\\.[\\w-]{1,63}){1,9}");

  private final Map<String, Realm> byHost = new HashMap<>();
  private final Realm named;
  private final boolean allRealms;
  private final NewRealms added;

  Destinations(RealmAdmin realms, ImportOptions options, NewRealms added) {
    this.allRealms = options.allRealms();
    this.added = added;
    if (allRealms) {
      PageRequest.forEach(realms::list, this::index);
    }
    this.named = index(realms.get(options.realm()));
  }

  private Realm index(RealmView view) {
    RealmSettings settings = view.settings();
    Set<String> hosts =
        Stream.concat(Stream.of(settings.name()), settings.domains().stream())
            .map(Realm::comparable)
            .collect(Collectors.toUnmodifiableSet());
    var realm = new Realm(settings.name(), view.isDefault(), hosts::contains);
    hosts.forEach(host -> byHost.put(host, realm));
    return realm;
  }

  /** Returns the realm of the rows that name none. */
  Realm named() {
    return named;
  }

  NewRealms added() {
    return added;
  }

  /** Returns whether the row names only the {@link #named} realm, or none. */
  boolean isInNamed(Row row) {
    return isIn(named, row.get(Column.DOMAIN)) && isIn(named, row.realm());
  }

  private static boolean isIn(Realm realm, String host) {
    return host.isEmpty() || realm.hasHost(host);
  }

  Realm realmOf(Row row) throws BadRow {
    if (allRealms) {
      return ownRealmOf(row);
    }
    if (!isInNamed(row)) {
      Column column = isIn(named, row.get(Column.DOMAIN)) ? Column.REALM : Column.DOMAIN;
      throw new BadRow(
          "%s is not the realm %s. Use --only-realm to skip such rows%s."
              .formatted(
                  describe(row, column),
                  named.name(),
                  column == Column.DOMAIN ? ", or --all-realms to import them" : ""));
    }
    return named;
  }

  // Asterisk keeps its logins at carriers under the carrier's realm, so that column adds none.
  private Realm ownRealmOf(Row row) throws BadRow {
    String domain = row.intact(Column.DOMAIN);
    if (domain.isEmpty()) {
      Realm realm = row.realm().isEmpty() ? named : byHost.get(Realm.comparable(row.realm()));
      if (realm == null) {
        throw new BadRow(
            describe(row, Column.REALM)
                + " is none of this server's. Use 'realm add' if it is yours, and remove the row if it is a login at a carrier.");
      }
      return realm;
    }
    Realm realm = byHost.get(Realm.comparable(domain));
    if (realm == null) {
      realm = added.of(domain, row.hasHash());
    }
    if (realm == null) {
      throw new BadRow("The domain is not " + Hostnames.RULE + ". Correct it, or remove the row.");
    }
    if (!isIn(realm, row.realm())) {
      throw new BadRow(
          describe(row, Column.REALM)
              + " is not that of the domain. Correct one of them, or remove the row.");
    }
    return realm;
  }

  // In a row whose cells have slipped, the cell may be a password.
  private static String describe(Row row, Column column) throws BadRow {
    String cell = row.intact(column);
    return "The " + column + (HOST.matcher(cell).matches() ? " " + cell : "");
  }
}
