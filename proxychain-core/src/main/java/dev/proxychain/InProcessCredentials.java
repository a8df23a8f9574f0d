package dev.proxychain;

import dev.proxychain.internal.sip.Realm;
import java.time.Clock;
import java.time.Duration;

/**
 * Credentials from an application's own users, with no credential server. Use it in place of {@link
 * CredentialSource#inProcess} to set the time-out, to cache, or to serve several realms.
 * Thread-safe. Applications do not implement this.
 *
 * <pre>{@code
 * var credentials =
 *     InProcessCredentials.builder("example.com", users)
 *         .cache(Duration.ofMinutes(1), Duration.ofHours(24))
 *         .build();
 * var authenticator = Authenticator.builder().credentials(credentials).build();
 * }</pre>
 *
 * <p>Unlike a proxy with a credential server, this process reads the accounts' secrets, and with a
 * cache it keeps their hashes. Whoever reads its memory can log in as those users.
 */
public interface InProcessCredentials extends CredentialSource {

  /** Returns a builder, with the users of the default realm. It needs nothing more. */
  static Builder builder(String realm, AccountStore accounts) {
    return new Builder(Realm.requireName(realm, "realm"), accounts);
  }

  /**
   * Serves another realm from now on, or replaces its store and domains. A name is then no longer
   * enough to know a user by: keep {@link AuthenticatedUser#realm} with it.
   *
   * @param domains the hosts that count as the realm besides its name
   * @throws IllegalArgumentException for the default realm, or a host that is another realm's
   */
  void addRealm(String realm, AccountStore accounts, String... domains);

  /**
   * Stops serving a realm, if it was added.
   *
   * @throws IllegalArgumentException for the default realm
   */
  void removeRealm(String realm);

  /** Forgets what is cached of an account. Call it once a change to that account is committed. */
  void invalidate(String realm, String username);

  /** Forgets every account. During an outage, that locks everyone out until it ends. */
  void invalidateAll();

  /** The settings of {@link InProcessCredentials}. */
  final class Builder {
    private static final Duration MAX_TIMEOUT = Duration.ofSeconds(30);

    final String realm;
    final AccountStore accounts;
    Duration timeout = Duration.ofSeconds(5);
    Duration refreshAfter = Duration.ZERO;
    Duration keepFor = Duration.ZERO;
    Clock clock = Clock.systemUTC();

    private Builder(String realm, AccountStore accounts) {
      this.realm = realm;
      this.accounts = accounts;
    }

    /**
     * Sets how long a look-up may take, up to 30 s, when its caller gives up. The default is 5 s.
     */
    public Builder timeout(Duration timeout) {
      if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(MAX_TIMEOUT) > 0) {
        throw new IllegalArgumentException("The time-out is from 1 ms to 30 s");
      }
      this.timeout = timeout;
      return this;
    }

    /**
     * Keeps the accounts that were found, so that their users get through an outage of the store.
     * By default nothing is kept. Unless you {@linkplain #invalidate invalidate} it, an old
     * password or a removed account works for {@code refreshAfter}, and in an outage for {@code
     * keepFor}.
     *
     * @param refreshAfter how long after a look-up the store is not asked; zero asks every time
     * @param keepFor how long after a look-up its result stands in for one that fails
     */
    public Builder cache(Duration refreshAfter, Duration keepFor) {
      if (refreshAfter.isNegative() || keepFor.compareTo(refreshAfter) < 0 || keepFor.isZero()) {
        throw new IllegalArgumentException(
            "refreshAfter is zero or more, and keepFor is positive and at least as long");
      }
      this.refreshAfter = refreshAfter;
      this.keepFor = keepFor;
      return this;
    }

    /** Sets the clock, for tests. */
    public Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    /** Returns the source. It holds no thread or connection, and needs no closing. */
    public InProcessCredentials build() {
      return new InProcessSource(this);
    }
  }
}
