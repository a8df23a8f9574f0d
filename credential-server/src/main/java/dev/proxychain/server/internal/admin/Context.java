package dev.proxychain.server.internal.admin;

import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.internal.database.Sql;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.realm.StoredRealm;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** What the parts of the service share: transactions, and look-ups as the actor sees them. */
record Context(Home home, Actor actor) {
  private static final int MAX_TRIES = 5;

  <T> T read(Function<Sql, T> work) {
    return home.database().read(work);
  }

  /** Runs an edit, and again if it lost a race: the next try sees what the winner wrote. */
  <T> T edit(Function<Edit, T> work) {
    for (int tries = 1; ; tries++) {
      try {
        return home.changes().editAs(actor.name(), work);
      } catch (DatabaseFailure e) {
        if (tries == MAX_TRIES || !(e.isDuplicate() || e.isDeadlock())) {
          throw e;
        }
      }
    }
  }

  /** Like {@link #edit}, for work with no result. */
  void change(Consumer<Edit> work) {
    edit(
        edit -> {
          work.accept(edit);
          return edit;
        });
  }

  /** Returns the realm's real name. */
  String realm(Sql sql, String name) {
    return home.realms().spellingOf(sql, name).filter(actor::sees).orElseThrow(() -> noRealm(name));
  }

  StoredRealm storedRealm(Sql sql, String name) {
    return home.realms().find(sql, realm(sql, name)).orElseThrow(() -> noRealm(name));
  }

  static Refusal noRealm(String name) {
    return Refusal.notFound("realm", "There is no realm " + shown(name) + ".");
  }

  StoredAccount account(Sql sql, String realm, String name) {
    String id = accountId(sql, realm, name);
    return existing(id, home.accounts().rows().find(sql, List.of(id)));
  }

  /** Locks the account's row, and files the edit under its realm. */
  StoredAccount lockAccount(Edit edit, String realm, String name) {
    String id = accountId(edit.sql(), realm, name);
    edit.auditIn(realmOf(id));
    return existing(id, home.accounts().rows().lock(edit.sql(), List.of(id)));
  }

  private String accountId(Sql sql, String realm, String name) {
    String realmId = home.realms().idOf(realm(sql, realm));
    if (!isPlainText(name)) {
      throw Refusal.notFound("name", "There is no user of that name.");
    }
    return AccountIds.of(name, realmId);
  }

  private static StoredAccount existing(String id, Map<String, StoredAccount> found) {
    StoredAccount account = found.get(id);
    if (account == null) {
      throw Refusal.notFound(
          "name", "There is no user " + AccountIds.describe(id) + ". Names are case-sensitive.");
    }
    return account;
  }

  /** Returns the real name of the account's realm. */
  String realmOf(String accountId) {
    return home.realms().nameOf(AccountIds.realmOf(accountId));
  }

  /** Names an account in a message, if the actor may know it. */
  String describe(String accountId) {
    return actor.sees(realmOf(accountId))
        ? AccountIds.describe(accountId)
        : "an account of another realm";
  }

  String describeRealm(String name) {
    return actor.sees(name) ? "the realm " + name : "another realm";
  }

  /** Returns whether the text is safe in any statement or message. */
  static boolean isPlainText(String text) {
    return text.length() <= AuthHeader.MAX_NAME_LENGTH
        && !Syntax.hasControlCharacter(text)
        && Sql.canStore(text);
  }

  static String shown(String name) {
    return !name.isEmpty() && isPlainText(name) ? name : "of that name";
  }
}
