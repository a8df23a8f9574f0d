package dev.proxychain.server;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.home.HomeAccess;
import dev.proxychain.server.internal.home.ReopeningHome;
import dev.proxychain.server.internal.pki.Authority;
import dev.proxychain.server.internal.proxy.Restriction;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Reads and changes a deployment's realms, accounts, numbers and proxies from Java, as the commands
 * do. Get one from {@link #open}, or from {@link EmbeddedServer#provisioning}.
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
  private static final Duration CERTIFICATE_LIFETIME = Duration.ofDays(Authority.DEFAULT_DAYS);

  private final Actor actor;
  private final HomeAccess access;

  Provisioning(Actor actor, HomeAccess access) {
    this.actor = actor;
    this.access = access;
  }

  /**
   * Opens a home that {@code init} has made, whether or not {@code serve} runs. Keep it open for
   * all threads; it outlives restarts of the server.
   *
   * <p>Only one process can open H2. So with that database, it works through the server if one
   * runs, and a call that meets the server's end fails. If none runs, a server that starts waits
   * until this has been idle for a second or two.
   *
   * @param actor who the audit log says made the changes
   * @throws IllegalArgumentException if the actor is empty, too long or has a control character
   * @throws ProvisioningException if the folder is not a home, or its database cannot be used
   */
  public static Provisioning open(Path home, String actor) throws IOException {
    try {
      return new Provisioning(actorNamed(actor), ReopeningHome.open(home));
    } catch (Failure e) {
      throw new ProvisioningException(e);
    }
  }

  static Actor actorNamed(String name) {
    Realm.requireName(name, "name for the audit log");
    return Actor.named(name);
  }

  /** Adds a realm, unless there is one of that name. Digest hashes the name as it is spelled. */
  public void addRealm(String name, RealmChange settings) {
    run(admin -> admin.realms().create(name, settings.fields()));
  }

  /** Returns the realm, if there is one of that name. */
  public Optional<RealmInfo> findRealm(String name) {
    return call(admin -> Refusal.ifFound(() -> admin.realms().get(name))).map(RealmInfo::new);
  }

  /** Visits the realms by name. The visitor may make changes. */
  public void forEachRealm(Consumer<RealmInfo> visitor) {
    run(
        admin ->
            PageRequest.forEach(
                admin.realms()::list, realm -> visitor.accept(new RealmInfo(realm))));
  }

  /** Changes the settings that are named, unless the realm has changed since it was read. */
  public void changeRealm(RealmInfo read, RealmChange change) {
    run(admin -> admin.realms().patch(read.name(), change.fields(), read.version()));
  }

  /** Deletes a realm that has no accounts, and its tokens. */
  public void removeRealm(String name) {
    run(admin -> admin.realms().remove(name, false, null));
  }

  /**
   * Adds an account, unless the realm has one of that name.
   *
   * @return warnings about what is allowed, and probably a mistake
   */
  public List<String> addAccount(String realm, String name, AccountChange settings) {
    return call(admin -> admin.users().create(realm, name, settings.fields())).warnings();
  }

  /** Returns the account, if there is such a realm and it has one of that name. */
  public Optional<AccountInfo> findAccount(String realm, String name) {
    return call(admin -> Refusal.ifFound(() -> admin.users().get(realm, name)))
        .map(AccountInfo::new);
  }

  /** Visits a realm's accounts, oldest first. The visitor may make changes. */
  public void forEachAccount(String realm, Consumer<AccountInfo> visitor) {
    run(
        admin ->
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
    return call(admin -> admin.users().patch(realm, name, change.fields(), null)).warnings();
  }

  /**
   * Changes the settings that are named, unless the account has changed since it was read. Use it
   * for a change that depends on what was read, such as one more alias.
   *
   * @return warnings about what is allowed, and probably a mistake
   */
  public List<String> changeAccount(AccountInfo read, AccountChange change) {
    return call(admin ->
            admin.users().patch(read.realm(), read.name(), change.fields(), read.version()))
        .warnings();
  }

  /** Deletes an account and its numbers. */
  public void removeAccount(String realm, String name) {
    run(admin -> admin.users().remove(realm, name, null));
  }

  /**
   * Gives an account all of these numbers, or none if another account owns one.
   *
   * @param numbers each like {@code +15550100} or {@code +15550010000..+15550010499}
   */
  public void addNumbers(String realm, String name, List<String> numbers) {
    run(admin -> admin.numbers().add(realm, name, numbers));
  }

  /** Visits an account's numbers and ranges, lowest first, spelled as for {@link #addNumbers}. */
  public void forEachNumber(String realm, String name, Consumer<String> visitor) {
    run(
        admin ->
            PageRequest.forEach(
                page -> admin.numbers().list(realm, name, page),
                range -> visitor.accept(range.toString())));
  }

  /** Takes numbers or ranges from an account. It is refused if it owns no part of one of them. */
  public void removeNumbers(String realm, String name, List<String> numbers) {
    run(admin -> admin.numbers().remove(realm, name, numbers));
  }

  /**
   * Admits a proxy, or an application that uses a {@code CredentialClient}, to every realm.
   *
   * @param bundle a new file, for that proxy alone: it holds its private key
   */
  public void addProxy(String id, Path bundle) {
    run(admin -> admin.proxies().add(id, Restriction.NONE, CERTIFICATE_LIFETIME, bundle));
  }

  /**
   * Gives a proxy a new certificate. Its earlier ones count until they expire.
   *
   * @param bundle a new file, or its present bundle, whose replacement a running proxy picks up
   */
  public void renewProxy(String id, Path bundle) {
    run(admin -> admin.proxies().renew(id, CERTIFICATE_LIFETIME, bundle));
  }

  /** Ends a proxy's certificates, credentials and connections. */
  public void revokeProxy(String id) {
    run(admin -> admin.proxies().revoke(id));
  }

  private interface Work {
    void doWith(Admin admin) throws IOException;
  }

  private void run(Work work) {
    call(
        admin -> {
          try {
            work.doWith(admin);
          } catch (IOException e) {
            throw new Failure(FileErrors.describe(e), e);
          }
          return work;
        });
  }

  private <T> T call(Function<Admin, T> work) {
    try {
      return access.use(home -> work.apply(new Admin(home, actor)));
    } catch (Failure e) {
      throw new ProvisioningException(e);
    }
  }

  /** Closes its connections to the database. Those of an {@link EmbeddedServer} stay open. */
  @Override
  public void close() {
    access.close();
  }
}
