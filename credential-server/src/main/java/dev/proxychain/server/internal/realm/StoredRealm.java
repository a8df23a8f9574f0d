package dev.proxychain.server.internal.realm;

import dev.proxychain.internal.directory.RealmSettings;

/**
 * A row of the realms table.
 *
 * @param version changes with the settings
 * @param auditFrom the audit entries up to this id are those of an earlier realm of its name
 */
public record StoredRealm(RealmSettings settings, long version, long auditFrom) {
  public String name() {
    return settings.name();
  }
}
