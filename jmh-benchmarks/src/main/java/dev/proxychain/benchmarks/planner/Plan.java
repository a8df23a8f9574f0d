package dev.proxychain.benchmarks.planner;

import dev.proxychain.benchmarks.planner.Setting.Auth;
import dev.proxychain.internal.credential.Issuer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What a demand takes, by a calibration. Each user has one proxy, and the peak rate is assumed. */
record Plan(Demand demand, Calibration calibration) {
  private static final double LIFETIME_SECONDS = Issuer.DEFAULT_LIFETIME.toSeconds();
  // Leases are renewed at half of their life, and chains at two thirds.
  private static final double LEASE_RENEWALS = 2;
  private static final double CHAIN_RENEWALS = 1.5;
  // The tables of replies and nonces when they are full, and room for the collector.
  private static final double BASE_HEAP_BYTES = 256 << 20;
  private static final double HEAP_OVER_LIVE = 1.5;

  Map<Component, Double> microsByComponent() {
    Map<Component, Double> micros = new LinkedHashMap<>();
    Stream.concat(
            CostModel.componentsOf(demand.setting()).stream(), demand.identity().stream().sorted())
        .forEach(part -> micros.put(part, calibration.model().costOf(part)));
    return micros;
  }

  double microsPerCall() {
    return microsByComponent().values().stream().mapToDouble(Double::doubleValue).sum();
  }

  double cores() {
    return demand.callsPerSecond() * microsPerCall() / 1e6 / demand.utilisation();
  }

  long proxies() {
    return Math.max(1, (long) Math.ceil(cores() / demand.coresPerProxy()));
  }

  boolean caches() {
    return auth() == Auth.LEASED_DIGEST || auth() == Auth.PROXYCHAIN;
  }

  double heapBytesPerProxy() {
    double users = caches() ? Math.ceil((double) demand.users() / proxies()) : 0;
    return BASE_HEAP_BYTES + HEAP_OVER_LIVE * users * calibration.heapBytesPerUser();
  }

  /** Returns an upper bound for chains, since the server lengthens those of busy users. */
  double fetchesPerSecond() {
    double idleUsers = demand.users() / LIFETIME_SECONDS;
    return switch (auth()) {
      case NONE -> 0;
      case DIGEST -> demand.callsPerSecond();
      case LEASED_DIGEST -> LEASE_RENEWALS * idleUsers;
      case PROXYCHAIN ->
          Math.max(CHAIN_RENEWALS * idleUsers, demand.callsPerSecond() / Issuer.DEFAULT_LENGTH);
    };
  }

  double serverCores() {
    double micros =
        auth() == Auth.PROXYCHAIN
            ? calibration.serverMicrosPerChain()
            : calibration.serverMicrosPerDigest();
    return fetchesPerSecond() * micros / 1e6;
  }

  double addedSetUpMillis() {
    return auth() == Auth.DIGEST ? demand.roundTripMillis() : 0;
  }

  /** Returns the size for all users. A chain takes the same room at any length. */
  double backupBytes() {
    return demand.users() * calibration.backupBytesPerUser();
  }

  /** Returns what {@code backup --hours} gives the mean user: twice the calls of the outage. */
  long backupChainLength() {
    double calls = demand.callsPerSecond() * 3600 * demand.outageHours() / demand.users();
    return Math.max(Issuer.DEFAULT_LENGTH, (long) Math.ceil(2 * calls));
  }

  private Auth auth() {
    return demand.setting().auth();
  }
}
