package dev.proxychain;

import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/**
 * One realm's users in an application's own database, for {@link InProcessCredentials}.
 *
 * <pre>{@code
 * AccountStore users =
 *     AccountStore.blocking(name -> dao.password(name).map(Account::withPassword), executor);
 * }</pre>
 *
 * <p>Anyone on the network chooses the name, so bind it as a parameter and never join it into SQL.
 * Match it exactly: where a database ignores case, {@code Alice} logs in with Alice's password and
 * is another user than {@code alice}, with guesses of her own.
 */
@FunctionalInterface
public interface AccountStore {
  /**
   * Looks up an account. This is called on a SIP thread and must not block; see {@link #blocking}.
   * If the look-up fails or {@linkplain InProcessCredentials.Builder#timeout takes too long}, that
   * is logged and the request gets 503.
   *
   * @param username untrusted text from the network, without the realm
   * @return empty if the user is unknown or disabled
   */
  CompletionStage<Optional<Account>> find(String username);

  /**
   * Returns a store that runs each look-up on an executor, which is yours to shut down. It must run
   * or reject each task, and never discard one or run it in the caller. A look-up whose request has
   * timed out is skipped, and at most 10,000 wait. One that has begun is not interrupted, so give
   * your queries a time-out of their own.
   */
  static AccountStore blocking(BlockingLookup lookup, Executor executor) {
    return new BlockingStore(lookup, executor);
  }

  /** A look-up that may block and throw, such as a JDBC query, for {@link #blocking}. */
  @FunctionalInterface
  interface BlockingLookup {
    /**
     * Returns the account, or empty if the user is unknown or disabled. Throw if you cannot tell.
     *
     * @param username untrusted text from the network, without the realm
     */
    Optional<Account> find(String username) throws Exception;
  }
}
