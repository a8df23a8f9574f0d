package dev.proxychain.server.internal.serve;

import static java.util.Objects.requireNonNull;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.internal.home.Home;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers the queries of all proxies. Whatever has queued while the workers were busy is looked up
 * with one statement, so the database's load grows more slowly than the server's.
 */
final class QueryQueue implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(QueryQueue.class);
  private static final int CAPACITY = 50_000;
  private static final int WORKERS = 6;

  private record Waiting(Peer peer, ToServer.Ask ask, long arrivalNanos) {}

  private final Home home;
  private final Granter granter;
  private final LoadDetector load;
  private final ServerMetrics metrics;
  private final BlockingQueue<Waiting> queue = new ArrayBlockingQueue<>(CAPACITY);
  private final Semaphore idleWorkers = new Semaphore(WORKERS);
  private final Pool workers = new Pool("query", WORKERS);
  private final RateLimitedLog warnings = new RateLimitedLog(log);

  QueryQueue(Home home, Granter granter, LoadDetector load, ServerMetrics metrics) {
    this.home = home;
    this.granter = granter;
    this.load = load;
    this.metrics = metrics;
    metrics.gauge("queries.waiting", "Queries that wait for a worker", queue::size);
  }

  /** Queues the queries, and fails at once those that there is no room for. Does not block. */
  void submit(Peer peer, List<ToServer.Ask> asks) {
    long now = System.nanoTime();
    List<Integer> shed = new ArrayList<>();
    for (ToServer.Ask ask : asks) {
      if (peer.openQueries().incrementAndGet() > Wire.MAX_OPEN_QUERIES
          || !queue.offer(new Waiting(peer, ask, now))) {
        shed.add(ask.id());
      }
    }
    if (!shed.isEmpty()) {
      metrics.shed.increment(shed.size());
      reply(peer, shed.size(), new ToProxy.Failed(shed, true));
    }
    wakeWorker();
  }

  private void wakeWorker() {
    if (!queue.isEmpty() && idleWorkers.tryAcquire()) {
      workers.execute(this::work);
    }
  }

  private void work() {
    try {
      List<Waiting> batch = new ArrayList<>();
      queue.drainTo(batch, Wire.MAX_BATCH);
      wakeWorker();
      batch.removeIf(waiting -> !waiting.peer().isOpen());
      if (!batch.isEmpty()) {
        answer(batch);
      }
    } finally {
      idleWorkers.release();
      wakeWorker();
    }
  }

  private void answer(List<Waiting> batch) {
    load.count(batch.size(), Duration.ofNanos(System.nanoTime() - batch.get(0).arrivalNanos()));
    Map<Peer, List<Waiting>> unanswered =
        batch.stream()
            .collect(Collectors.groupingBy(Waiting::peer, HashMap::new, Collectors.toList()));
    try {
      Map<String, StoredAccount> accounts =
          home.accounts()
              .find(
                  batch.stream()
                      .map(waiting -> waiting.ask().accountId())
                      .filter(QueryQueue::isStorable)
                      .toList());
      for (Peer peer : List.copyOf(unanswered.keySet())) {
        grant(peer, requireNonNull(unanswered.get(peer)), accounts);
        unanswered.remove(peer);
      }
    } catch (DatabaseFailure e) {
      warnings.warn("Queries are failing. " + e.getMessage());
    } finally {
      unanswered.forEach(this::fail);
    }
  }

  // PostgreSQL refuses a whole statement for one NUL, and with it the other users in the batch.
  private static boolean isStorable(String accountId) {
    return accountId.indexOf('\0') < 0;
  }

  private void grant(Peer peer, List<Waiting> queries, Map<String, StoredAccount> accounts) {
    List<Lease> leases =
        peer.leases(
            queries.stream().flatMap(waiting -> waiting.ask().leaseIds().stream()), home.leases());
    List<ToProxy.Granted> answers = new ArrayList<>();
    for (Waiting waiting : queries) {
      ToServer.Ask ask = waiting.ask();
      StoredAccount account = accounts.get(ask.accountId());
      Grant grant = granter.grant(peer, ask.toQuery(leases), account);
      if (account != null && grant.allowsChain()) {
        home.observedUse().observe(peer.name(), account, ask.use());
      }
      metrics.answered(grant, System.nanoTime() - waiting.arrivalNanos());
      answers.add(new ToProxy.Granted(ask.id(), grant));
    }
    reply(peer, answers.size(), new ToProxy.Grants(answers));
  }

  private void fail(Peer peer, List<Waiting> queries) {
    metrics.failed.increment(queries.size());
    List<Integer> ids = queries.stream().map(waiting -> waiting.ask().id()).toList();
    reply(peer, ids.size(), new ToProxy.Failed(ids, false));
  }

  private static void reply(Peer peer, int queries, ToProxy message) {
    peer.openQueries().addAndGet(-queries);
    peer.send(message);
  }

  @Override
  public void close() {
    workers.close();
  }
}
