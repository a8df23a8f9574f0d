package dev.proxychain.server.internal.change;

import dev.proxychain.server.internal.database.Sql;
import java.util.ArrayList;
import java.util.List;

/** An admin change under way: its transaction, and what to announce and audit when it commits. */
public final class Edit {
  /** The most added accounts, and the most changed ones, that one edit announces by name. */
  public static final int MAX_NAMES = 100_000;

  record Notice(Change.Kind kind, String name) {}

  private final Sql sql;
  private final long revision;
  private final List<Notice> added = new ArrayList<>();
  private final List<Notice> changed = new ArrayList<>();
  private final List<Notice> others = new ArrayList<>();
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

  public void addedAccount(String username) {
    note(added, username);
  }

  /** Revokes the account's credentials at every proxy. */
  public void changedAccount(String username) {
    note(changed, username);
  }

  private static void note(List<Notice> notices, String username) {
    if (notices.size() <= MAX_NAMES) {
      notices.add(new Notice(Change.Kind.ACCOUNT, username));
    }
  }

  public void announce(Change.Kind kind, String name) {
    others.add(new Notice(kind, name));
  }

  /** Sets the entry in the audit log. An edit that sets none has changed nothing. */
  public void audit(String action, String subject) {
    this.action = action;
    this.subject = subject;
  }

  String action() {
    return action;
  }

  String subject() {
    return subject;
  }

  List<Notice> notices() {
    List<Notice> notices = new ArrayList<>(others);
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
