package dev.proxychain.server.internal.change;

import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.database.Sql;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** An admin change under way: its transaction, and what to announce and audit when it commits. */
public final class Edit {
  /** The most added accounts, and the most changed ones, that one edit announces by name. */
  public static final int MAX_NAMES = 100_000;

  /** The most realms, ranges and trunks that one edit announces by name. */
  public static final int MAX_DIRECTORY_NAMES = 2_000;

  /**
   * Guards a rule that no index can. An edit locks in this order: {@link #REALMS}, a realm's row,
   * accounts' rows, {@link #OWNERS}.
   */
  public enum Lock {
    /** For adding, changing or removing a realm. */
    REALMS,
    /** For changing who owns a number or a network. */
    OWNERS
  }

  record Notice(Change.Kind kind, String name) {}

  private final Sql sql;
  private final long revision;
  private final List<Notice> added = new ArrayList<>();
  private final List<Notice> changed = new ArrayList<>();
  private final List<Notice> others = new ArrayList<>();
  private final Set<Notice> directory = new LinkedHashSet<>();
  private final Set<Lock> locks = EnumSet.noneOf(Lock.class);
  private String realm = "";
  private String action = "";
  private String subject = "";

  Edit(Sql sql, long revision) {
    this.sql = sql;
    this.revision = revision;
  }

  public Sql sql() {
    return sql;
  }

  /** Returns the revision of whatever this edit writes: random, so a restore never repeats one. */
  public long revision() {
    return revision;
  }

  /** Waits for the lock, and holds it until the transaction ends. */
  public void lock(Lock lock) {
    if (locks.add(lock)
        && sql.list("SELECT name FROM pc_locks WHERE name = ? FOR UPDATE", row -> lock, lock.name())
            .isEmpty()) {
      throw new Failure("The table pc_locks lacks a row. Restore a backup.");
    }
  }

  public void addedAccount(String accountId) {
    note(added, accountId);
  }

  /** Revokes the account's credentials at every proxy. */
  public void changedAccount(String accountId) {
    note(changed, accountId);
  }

  private static void note(List<Notice> notices, String accountId) {
    if (notices.size() <= MAX_NAMES) {
      notices.add(new Notice(Change.Kind.ACCOUNT, accountId));
    }
  }

  public void announce(Change.Kind kind, String name) {
    switch (kind) {
      case REALM, NUMBERS, TRUNK -> {
        if (directory.size() <= MAX_DIRECTORY_NAMES) {
          directory.add(new Notice(kind, name));
        }
      }
      default -> others.add(new Notice(kind, name));
    }
  }

  /** Sets the entry in the audit log. An edit that sets none has changed nothing. */
  public void audit(String action, String subject) {
    this.action = action;
    this.subject = subject;
  }

  /** Files the entry in the audit log under a realm, by its real name. */
  public void auditIn(String realm) {
    this.realm = realm;
  }

  String realm() {
    return realm;
  }

  String action() {
    return action;
  }

  String subject() {
    return subject;
  }

  List<Notice> notices() {
    List<Notice> notices = new ArrayList<>(others);
    notices.addAll(
        directory.size() > MAX_DIRECTORY_NAMES
            ? List.of(new Notice(Change.Kind.DIRECTORY, ""))
            : directory);
    if (changed.size() > MAX_NAMES) {
      notices.add(new Notice(Change.Kind.EVERYTHING, ""));
    } else {
      notices.addAll(changed);
      notices.addAll(
          added.size() > MAX_NAMES ? List.of(new Notice(Change.Kind.MANY_ADDED, "")) : added);
    }
    return notices;
  }
}
