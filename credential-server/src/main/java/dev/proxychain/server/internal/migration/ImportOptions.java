package dev.proxychain.server.internal.migration;

import org.jspecify.annotations.Nullable;

/**
 * How to import.
 *
 * @param homeProxy null to leave each account's home proxy as it is
 * @param onlyRealm whether to skip the rows of other realms, rather than refuse them
 * @param ignorePasswords whether to use the hashes even where there is a password
 */
public record ImportOptions(
    @Nullable String homeProxy, boolean onlyRealm, boolean ignorePasswords, boolean dryRun) {}
