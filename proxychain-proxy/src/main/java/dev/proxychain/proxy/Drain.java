package dev.proxychain.proxy;

import dev.proxychain.proxy.transport.Workers;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits for a proxy that takes no new work to finish what it has. */
final class Drain {
  private static final Logger log = LoggerFactory.getLogger(Drain.class);

  private static final long POLL_MILLIS = 10;
  // An ACK has no transaction, and follows its 2xx within a round trip.
  private static final Duration WAIT_FOR_ACK = Duration.ofSeconds(1);

  private Drain() {}

  /** Returns whether all was finished within the limit. */
  static boolean await(Engine engine, Workers workers, Duration limit) throws InterruptedException {
    long start = System.nanoTime();
    log.info(
        "Draining: new requests get 503, and open ones have {} s to finish", limit.toSeconds());
    // Calls in progress may keep it busy for ever, so only the ACKs of new calls are waited for.
    while (isBusy(engine, workers) || engine.calls.hasAnsweredWithin(WAIT_FOR_ACK)) {
      if (System.nanoTime() - start >= limit.toNanos()) {
        log.warn("Stopping with {} requests unanswered", engine.budget.pendingClientTransactions());
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
    return true;
  }

  private static boolean isBusy(Engine engine, Workers workers) {
    return engine.budget.pendingClientTransactions() > 0
        || engine.hasWaitingRequests()
        || workers.backlog() > 0;
  }
}
