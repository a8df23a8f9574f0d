package dev.proxychain;

import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.directory.Directory;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.log.RepeatedFailures;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import java.lang.System.Logger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** An application's store for each realm, asked with a time-out. Thread-safe. */
final class AccountStores {
  private static final Logger LOG = System.getLogger(AccountStore.class.getName());

  /** Each has its own share of the log, so that one that fails cannot hide another. */
  private record Store(AccountStore accounts, RepeatedFailures failures) {
    Store(AccountStore accounts) {
      this(accounts, new RepeatedFailures());
    }
  }

  final Directory directory = new Directory();

  private final String defaultRealm;
  private final Realms realms;
  private final Duration timeout;
  private final Map<String, Store> byRealm = new ConcurrentHashMap<>();

  AccountStores(String defaultRealm, AccountStore accounts, Duration timeout) {
    this.defaultRealm = defaultRealm;
    this.realms = new Realms(defaultRealm, List.of(), directory, null).servingAll();
    this.timeout = timeout;
    byRealm.put(defaultRealm, new Store(accounts));
  }

  synchronized void add(String realm, AccountStore accounts, List<String> domains) {
    requireNotDefault(realm);
    requireFree(Realm.requireName(realm, "realm"), realm);
    domains.forEach(domain -> requireFree(Realm.requireName(domain, "domain"), realm));
    var settings = new RealmSettings(realm, domains, "", List.of());
    if (!directory.apply(new DirectoryEntry.Realm(settings))) {
      throw new IllegalStateException("There is no room for another realm; raise -Xmx");
    }
    byRealm.put(realm, new Store(accounts));
  }

  synchronized void remove(String realm) {
    requireNotDefault(realm);
    byRealm.remove(realm);
    directory.apply(new DirectoryEntry.NoRealm(realm));
  }

  private void requireNotDefault(String realm) {
    if (realm.equals(defaultRealm)) {
      throw new IllegalArgumentException(
          "The default realm is fixed; give its hosts to Authenticator.Builder.domains");
    }
  }

  private void requireFree(String host, String realm) {
    Realm owner = realms.withDomain(host);
    if (owner != null && !owner.name().equals(realm)) {
      throw new IllegalArgumentException(host + " already stands for the realm " + owner.name());
    }
  }

  /** Asks the account's store. It never throws; a failure is logged, and is in the result. */
  CompletableFuture<Optional<AccountSecrets>> find(String accountId) {
    String realm = realms.of(accountId).name();
    String username = AccountIds.nameOf(accountId);
    Store store = byRealm.get(realm);
    if (store == null) {
      return CompletableFuture.completedFuture(Optional.empty());
    }
    // In a stage, which turns whatever the store throws into a failure.
    CompletableFuture<CompletionStage<Optional<Account>>> asked =
        CompletableFuture.completedFuture(username).thenApply(store.accounts()::find);
    return asked
        .thenCompose(answer -> answer)
        .thenApply(found -> found.map(account -> account.secrets(accountId, realm)))
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .whenComplete(
            (found, failure) -> {
              if (failure != null) {
                var unused = asked.thenAccept(AccountStores::abandon);
                log(store, realm, username, failure);
              }
            });
  }

  // Any other store's result may be shared with the rest of its application.
  private static void abandon(CompletionStage<Optional<Account>> answer) {
    if (answer instanceof BlockingStore.Result result) {
      result.cancel(false);
    }
  }

  private void log(Store store, String realm, String username, Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException && failure.getCause() != null
            ? failure.getCause()
            : failure;
    if (!store.failures().isWorthLogging(cause)) {
      return;
    }
    String what =
        "The account store of %s could not look up %s"
            .formatted(realm, SipUri.escapeUser(username));
    if (failure instanceof TimeoutException) {
      LOG.log(Logger.Level.WARNING, what + " within " + timeout.toMillis() + " ms");
    } else {
      LOG.log(Logger.Level.WARNING, what, cause);
    }
  }
}
