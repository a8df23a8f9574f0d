package dev.proxychain.server.internal.serve;

import dev.proxychain.server.internal.home.Home;

/**
 * What all of a server's connections share. Revocations, queries and preloads have separate
 * threads, so that none of them waits for another.
 */
record Services(
    Home home,
    IssuingPolicy policy,
    ServerMetrics metrics,
    LogWatcher watcher,
    Granter granter,
    QueryQueue queries,
    Pool feeds,
    Pool preloads)
    implements AutoCloseable {

  static Services start(Home home, IssuingPolicy policy, ServerMetrics metrics) {
    var watcher = new LogWatcher(home);
    var load = new LoadDetector(home.clock(), policy.busyRate());
    var granter = new Granter(home, policy, load);
    metrics.gauge("under.load", "1 while every chain is made longer", () -> load.isHigh() ? 1 : 0);
    metrics.gauge(
        "ready",
        "1 while the server can read its database",
        () -> watcher.whyStale().isEmpty() ? 1 : 0);
    return new Services(
        home,
        policy,
        metrics,
        watcher,
        granter,
        new QueryQueue(home, granter, load, metrics),
        new Pool("revocation", 2),
        new Pool("preload", 2));
  }

  @Override
  public void close() {
    queries.close();
    feeds.close();
    preloads.close();
  }
}
