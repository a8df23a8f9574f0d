package dev.proxychain.server.internal.migration;

import java.util.List;

/**
 * How to import.
 *
 * @param realm where the rows with no domain go; its name in any case
 * @param homeProxies none to leave each account's as they are
 * @param ignorePasswords whether to use the hashes even where there is a password
 */
public record ImportOptions(
    String realm,
    OtherRealms otherRealms,
    List<String> homeProxies,
    boolean ignorePasswords,
    boolean dryRun) {
  /** What becomes of a row whose domain is not of that realm. */
  public enum OtherRealms {
    REFUSE,
    SKIP,
    /** It goes to the realm of its domain, which is added if it is new. */
    IMPORT
  }

  boolean allRealms() {
    return otherRealms == OtherRealms.IMPORT;
  }

  boolean onlyRealm() {
    return otherRealms == OtherRealms.SKIP;
  }
}
