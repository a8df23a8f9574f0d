package dev.proxychain.proxy.transport;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Tells a queue that stands from a burst, as CoDel does (RFC 8289). A long queue should absorb a
 * burst. Under lasting overload it would only delay every message until phones send it again, which
 * keeps the proxy overloaded after the cause has gone. Only its worker uses it.
 */
final class QueueDelay {
  // A request and its response both wait, and a phone retransmits after 500 ms.
  private static final long TARGET_NANOS = MILLISECONDS.toNanos(50);
  private static final long BURST_NANOS = SECONDS.toNanos(1);
  // Fewer are slow only in a JVM that is cold or starved, and which will catch up.
  private static final int MIN_BACKLOG = 512;

  private boolean late;
  private long lateSince;
  private long standingNanos;

  /** Takes each message as it leaves the queue, and how many it leaves there. */
  void onDequeue(long queuedAt, long now, int backlog) {
    long waited = now - queuedAt;
    if (backlog == 0) {
      late = false;
    } else if (!late && waited > TARGET_NANOS) {
      late = true;
      lateSince = now;
    }
    standingNanos = late && now - lateSince > BURST_NANOS && backlog >= MIN_BACKLOG ? waited : 0;
  }

  /** Returns whether the queue stands, and the latest message waited over this many targets. */
  boolean exceeds(int targets) {
    return standingNanos > targets * TARGET_NANOS;
  }
}
