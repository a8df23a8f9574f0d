package dev.proxychain.server;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.home.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Reads and changes a deployment's realms, accounts and numbers from Java, as the commands do.
 *
 * <pre>{@code
 * try (var provisioning = Provisioning.open(home, "billing")) {
 *   provisioning.addRealm("acme.example", new RealmChange().country("US"));
 *   provisioning.addAccount("acme.example", "pbx", new AccountChange().password(password));
 *   provisioning.addNumbers("acme.example", "pbx", List.of("+15550010000..+15550010499"));
 * }
 * }</pre>
 *
 * <p>It needs the server's home folder, and so can read every key and do anything. A program that
 * should have less, or runs elsewhere, uses the HTTP API with a token.
 *
 * <p>It is thread-safe, and every method blocks. Do not interrupt a thread that uses it. A change
 * is on disk when its method returns, and every server then tells its proxies. What is refused or
 * fails throws a {@link ProvisioningException}. Realms are named in any case, and accounts exactly.
 */
public final class Provisioning implements AutoCloseable {
  private final Home home;
  private final Admin admin;

  private Provisioning(Home home, String actor) {
    this.home = home;
    this.admin = new Admin(home, Actor.named(actor));
  }

  /**
   * Opens a home that {@code init} has made, whether or not {@code serve} runs.
   *
   * <p>Only one process can open H2. So with that database, close this after each job: it depends
   * on the {@code serve} that ran when it was opened, and if none did, {@code serve} waits for it.
   *
   * @param actor who the audit log says made the changes
   * @throws IllegalArgumentException if the actor is empty, too long or has a control character
   */
  public static Provisioning open(Path home, String actor) throws IOException {
    Realm.requireName(actor, "name for the audit log");
    try {
      return new Provisioning(Home.open(home, Role.COMMAND, Clock.systemUTC()), actor);
    } catch (Failure e) {
      throw new ProvisioningException(e);
    }
  }

  /** Adds a realm, unless there is one of that name. Digest hashes the name as it is spelled. */
  public void addRealm(String name, RealmChange settings) {
    run(() -> admin.realms().create(name, settings.fields()));
  }

  /** Returns the realm, if there is one of that name. */
  public Optional<RealmInfo> findRealm(String name) {
    return call(() -> Refusal.ifFound(() -> admin.realms().get(name))).map(RealmInfo::new);
  }

  /** Visits the realms by name. The visitor may make changes. */
  public void forEachRealm(Consumer<RealmInfo> visitor) {
    run(
        () ->
            PageRequest.forEach(
                admin.realms()::list, realm -> visitor.accept(new RealmInfo(realm))));
  }

  /** Changes the settings that are named, unless the realm has changed since it was read. */
  public void changeRealm(RealmInfo read, RealmChange change) {
    run(() -> admin.realms().patch(read.name(), change.fields(), read.version()));
  }

  /** Deletes a realm that has no accounts, and its tokens. */
  public void removeRealm(String name) {
    run(() -> admin.realms().remove(name, false, null));
  }

  /**
   * Adds an account, unless the realm has one of that name.
   *
   * @return warnings about what is allowed, and probably a mistake
   */
  public List<String> addAccount(String realm, String name, AccountChange settings) {
    return call(() -> admin.users().create(realm, name, settings.fields())).warnings();
  }

  /** Returns the account, if there is such a realm and it has one of that name. */
  public Optional<AccountInfo> findAccount(String realm, String name) {
    return call(() -> Refusal.ifFound(() -> admin.users().get(realm, name))).map(AccountInfo::new);
  }

  /** Visits a realm's accounts, oldest first. The visitor may make changes. */
  public void forEachAccount(String realm, Consumer<AccountInfo> visitor) {
    run(
        () ->
            PageRequest.forEach(
                page -> admin.users().list(realm, page),
                user -> visitor.accept(new AccountInfo(user))));
  }

  /**
   * Changes the settings that are named, and keeps what anyone has done to the others.
   *
   * @return warnings about what is allowed, and probably a mistake
   */
  public List<String> changeAccount(String realm, String name, AccountChange change) {
    return call(() -> admin.users().patch(realm, name, change.fields(), null)).warnings();
  }

  /**
   * Changes the settings that are named, unless the account has changed since it was read. Use it
   * for a change that depends on what was read, such as one more alias.
   *
   * @return warnings about what is allowed, and probably a mistake
   */
  public List<String> changeAccount(AccountInfo read, AccountChange change) {
    return call(() ->
            admin.users().patch(read.realm(), read.name(), change.fields(), read.version()))
        .warnings();
  }

  /** Deletes an account and its numbers. */
  public void removeAccount(String realm, String name) {
    run(() -> admin.users().remove(realm, name, null));
  }

  /**
   * Gives an account all of these numbers, or none if another account owns one.
   *
   * @param numbers each like {@code +15550100} or {@code +15550010000..+15550010499}
   */
  public void addNumbers(String realm, String name, List<String> numbers) {
    run(() -> admin.numbers().add(realm, name, numbers));
  }

  /** Visits an account's numbers and ranges, lowest first, spelled as for {@link #addNumbers}. */
  public void forEachNumber(String realm, String name, Consumer<String> visitor) {
    run(
        () ->
            PageRequest.forEach(
                page -> admin.numbers().list(realm, name, page),
                range -> visitor.accept(range.toString())));
  }

  /** Takes numbers or ranges from an account. It is refused if it owns no part of one of them. */
  public void removeNumbers(String realm, String name, List<String> numbers) {
    run(() -> admin.numbers().remove(realm, name, numbers));
  }

  private static void run(Runnable work) {
    call(
        () -> {
          work.run();
          return work;
        });
  }

  private static <T> T call(Supplier<T> work) {
    try {
      return work.get();
    } catch (Failure e) {
      throw new ProvisioningException(e);
    }
  }

  /** Closes its connections to the database. */
  @Override
  public void close() {
    home.close();
  }
}
