package dev.proxychain.examples.samples.proxy;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The INVITEs that a stateless proxy forwarded last. A CANCEL and the ACK of a failure have neither
 * credentials nor a token, so nothing else tells them from a stranger's. Thread-safe.
 */
final class RecentInvites {
  private static final int CAPACITY = 100_000;

  private final Set<String> keys = new LinkedHashSet<>();

  synchronized void add(String key) {
    if (keys.add(key) && keys.size() > CAPACITY) {
      keys.remove(keys.iterator().next());
    }
  }

  synchronized boolean contains(String key) {
    return keys.contains(key);
  }
}
