package dev.proxychain.server.internal.admin;

import dev.proxychain.internal.directory.RealmSettings;

/**
 * A realm.
 *
 * @param isDefault whether it is the one that the deployment was made with
 * @param version changes with the settings
 */
public record RealmView(RealmSettings settings, boolean isDefault, long version) {}
