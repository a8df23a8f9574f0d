package dev.proxychain.jainsip;

import gov.nist.javax.sip.message.SIPMessage;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was lately sent without a transaction, to be found by its response. No event says that such
 * a request is over, so an attempt is kept for as long as its challenge may come. Thread-safe.
 */
final class StatelessAttempts {
  private static final int CAPACITY = 250_000;
  // Timers B and F of RFC 3261.
  private static final long LIFETIME_NANOS = Duration.ofSeconds(32).toNanos();

  /** What an attempt shares with its responses. */
  record AttemptId(String branch, String callId, long sequence, String method) {
    static AttemptId of(SIPMessage message) {
      return new AttemptId(
          String.valueOf(message.getTopmostVia().getBranch()),
          message.getCallId().getCallId(),
          message.getCSeq().getSeqNumber(),
          message.getCSeq().getMethod());
    }
  }

  private record Entry(StatelessRequest request, long sentNanos) {}

  private final Map<AttemptId, Entry> oldestFirst = new LinkedHashMap<>();

  synchronized void put(AttemptId id, StatelessRequest request) {
    oldestFirst.remove(id);
    oldestFirst.put(id, new Entry(request, System.nanoTime()));
    forgetOld();
  }

  synchronized @Nullable StatelessRequest get(AttemptId id) {
    forgetOld();
    Entry entry = oldestFirst.get(id);
    return entry == null ? null : entry.request();
  }

  private void forgetOld() {
    long now = System.nanoTime();
    for (Iterator<Entry> entries = oldestFirst.values().iterator(); entries.hasNext(); ) {
      if (now - entries.next().sentNanos() < LIFETIME_NANOS && oldestFirst.size() <= CAPACITY) {
        return;
      }
      entries.remove();
    }
  }
}
