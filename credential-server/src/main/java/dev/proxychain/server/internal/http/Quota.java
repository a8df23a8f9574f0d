package dev.proxychain.server.internal.http;

import java.util.HashMap;
import java.util.Map;

/** Counts what each sender has under way, up to a limit. One with nothing takes no memory. */
final class Quota {
  private final int limit;
  private final Map<String, Integer> held = new HashMap<>();

  Quota(int limit) {
    this.limit = limit;
  }

  synchronized boolean tryAcquire(String sender) {
    if (held.getOrDefault(sender, 0) >= limit) {
      return false;
    }
    held.merge(sender, 1, Integer::sum);
    return true;
  }

  synchronized void release(String sender) {
    held.computeIfPresent(sender, (same, count) -> count == 1 ? null : count - 1);
  }
}
