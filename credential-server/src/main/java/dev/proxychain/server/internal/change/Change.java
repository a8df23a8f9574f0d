package dev.proxychain.server.internal.change;

/**
 * An entry of the {@link ChangeLog}.
 *
 * @param position grows from entry to entry, with gaps
 * @param name of the proxy, realm or range, or the id of the account; empty for the other kinds
 */
public record Change(long position, Kind kind, String name) {

  /** The names are stored. */
  public enum Kind {
    /** The log's first entry. */
    START,
    /** An account was added, changed or removed. */
    ACCOUNT,
    /** Too many accounts were added to list them. */
    MANY_ADDED,
    /** Any account may have changed. */
    EVERYTHING,
    /** A proxy was revoked, or what it may fetch has changed. */
    PROXY,
    /** A realm was added, changed or removed. */
    REALM,
    /** The range that starts at this number, such as +15550100, was added, changed or removed. */
    NUMBERS,
    /** An account that has or had no secret was added, changed or removed. */
    TRUNK,
    /** Too many realms, numbers or trunks have changed to list them. */
    DIRECTORY
  }
}
