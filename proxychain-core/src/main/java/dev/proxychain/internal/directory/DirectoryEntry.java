package dev.proxychain.internal.directory;

/** The present state of one thing in a {@link Directory}. It replaces the state before. */
public sealed interface DirectoryEntry {
  /** A realm. */
  record Realm(RealmSettings settings) implements DirectoryEntry {}

  /** A range and its owner. Ranges are told apart by their first number. */
  record Numbers(NumberRange range, String accountId) implements DirectoryEntry {}

  /** An enabled account that has no secret, and is known by its address. */
  record Trunk(String accountId, long revision, Profile profile) implements DirectoryEntry {}

  /** There is no such realm. */
  record NoRealm(String name) implements DirectoryEntry {}

  /** No range starts at this number. */
  record NoNumbers(long first) implements DirectoryEntry {}

  /** There is no such trunk. */
  record NoTrunk(String accountId) implements DirectoryEntry {}
}
