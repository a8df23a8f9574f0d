package dev.proxychain.client;

import java.time.Duration;
import java.time.Instant;
import java.util.function.LongSupplier;

/** The statistics at one moment, but for the one that is costly to count. */
record StatisticsSnapshot(
    boolean connected,
    boolean backupInUse,
    long cacheHits,
    long cacheMisses,
    long waits,
    long fetches,
    Duration fetchTime,
    long failedFetches,
    long backupFetches,
    long homeUsers,
    long roamingUsers,
    LongSupplier credentialCounter,
    Instant certificateExpiry)
    implements ClientStatistics {

  @Override
  public long credentialsLeft() {
    return credentialCounter.getAsLong();
  }
}
