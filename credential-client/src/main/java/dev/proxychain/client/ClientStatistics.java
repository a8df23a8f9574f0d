package dev.proxychain.client;

import java.time.Duration;
import java.time.Instant;

/**
 * A {@link CredentialClient}'s state at one moment, for gauges and health checks. Counts run from
 * its start. Take a new one from {@link CredentialClient#statistics} for each reading, and keep
 * {@link #credentialsLeft}, which is slow, off the call path. Applications do not implement this.
 */
public interface ClientStatistics {
  /** Returns whether a server is connected, and every revocation so far has been heard. */
  boolean connected();

  /** Returns whether no server answers and the backup file stands in. */
  boolean backupInUse();

  /** Returns whether users who are not cached can be served, by a server or the backup file. */
  default boolean ready() {
    return connected() || backupInUse();
  }

  /** Returns how many requests found their user in the cache. */
  long cacheHits();

  /** Returns how many requests did not find their user in the cache. */
  long cacheMisses();

  /** Returns how many requests waited for a fetch, also those of a cached user who had run out. */
  long waits();

  /** Returns how many queries a server has answered. A preload is not counted. */
  long fetches();

  /** Returns the time that all {@link #fetches} took together. */
  Duration fetchTime();

  /** Returns how many queries no server has answered. */
  long failedFetches();

  /** Returns how many of the {@link #failedFetches} the backup file has answered. */
  long backupFetches();

  /** Returns how many home users are cached. */
  long homeUsers();

  /** Returns how many other users are cached. */
  long roamingUsers();

  /**
   * Returns how many more requests the cached Proxychain credentials can authenticate. This one is
   * counted when it is called, by visiting every cached user.
   */
  long credentialsLeft();

  /** Returns when the bundle's certificate expires, or its CA's if that is sooner. */
  Instant certificateExpiry();
}
