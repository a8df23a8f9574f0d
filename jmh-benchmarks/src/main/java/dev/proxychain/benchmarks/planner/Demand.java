package dev.proxychain.benchmarks.planner;

import java.util.Set;

/**
 * What an operator wants to carry, and on what.
 *
 * @param identity {@code SIGNING}, {@code VERIFYING}, both or neither
 * @param utilisation the share of a core that may be busy at the peak
 */
record Demand(
    long users,
    double callsPerSecond,
    Setting setting,
    Set<Component> identity,
    double roundTripMillis,
    double outageHours,
    int coresPerProxy,
    double utilisation) {
  // As many as a backup file holds.
  private static final long MAX_USERS = 100_000_000;
  private static final double MAX_ROUND_TRIP_MILLIS = 1000;

  Demand {
    require(users >= 1 && users <= MAX_USERS, "--users is from 1 to " + MAX_USERS);
    require(callsPerSecond > 0, "--rate must be more than 0");
    require(callsPerSecond <= users, "--rate is more than a call a second from every user");
    require(
        roundTripMillis >= 0 && roundTripMillis <= MAX_ROUND_TRIP_MILLIS,
        "--round-trip-ms is from 0 to 1000");
    require(outageHours >= 0 && outageHours <= 8760, "--outage-hours is from 0 to 8760");
    require(coresPerProxy >= 1 && coresPerProxy <= 256, "--cores-per-proxy is from 1 to 256");
    require(utilisation >= 0.01 && utilisation <= 1, "--utilisation is from 0.01 to 1");
    require(
        outageHours == 0 || setting.auth() != Setting.Auth.DIGEST,
        "Plain Digest stops with its server. For --outage-hours, choose leased-digest.");
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
