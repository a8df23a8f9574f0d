package dev.proxychain.examples.samples;

import static dev.proxychain.DigestAlgorithm.MD5;

import dev.proxychain.Account;
import dev.proxychain.AccountStore;
import dev.proxychain.InProcessCredentials;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Authenticates from a table like Kamailio's, also while its database is down. */
final class BlockingUserStore {
  /** A row of the application's table. */
  record Subscriber(String ha1, String ha1b) {}

  /** The application's own, which blocks. */
  interface SubscriberDao {
    Optional<Subscriber> find(String username) throws IOException;
  }

  private BlockingUserStore() {}

  static InProcessCredentials credentials(SubscriberDao dao, Executor executor) {
    // sample: blocking-user-store
    Function<Subscriber, Account> account =
        row -> Account.withHa1(MD5, row.ha1()).andHa1b(MD5, row.ha1b());
    var users = AccountStore.blocking(name -> dao.find(name).map(account), executor);
    var credentials =
        InProcessCredentials.builder("example.com", users)
            .timeout(Duration.ofSeconds(2))
            .cache(Duration.ofMinutes(1), Duration.ofHours(24))
            .build();
    // Whenever a change to an account is committed:
    credentials.invalidate("example.com", "alice");
    // end
    return credentials;
  }
}
