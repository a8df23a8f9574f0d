package dev.proxychain.server.internal.migration;

import java.util.List;

/**
 * How to import.
 *
 * @param homeProxies none to leave each account's as they are
 * @param onlyRealm whether to skip the rows of other realms, rather than refuse them
 * @param ignorePasswords whether to use the hashes even where there is a password
 */
public record ImportOptions(
    List<String> homeProxies, boolean onlyRealm, boolean ignorePasswords, boolean dryRun) {}
