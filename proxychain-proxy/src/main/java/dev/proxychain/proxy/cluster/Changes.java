package dev.proxychain.proxy.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The addresses whose bindings the store does not have yet. If there are too many it forgets them,
 * and everything must be written again. Thread-safe.
 */
final class Changes {
  static final int MAX_ADDRESSES = 65_536;

  private final Set<String> addresses = new LinkedHashSet<>();
  private boolean overflowed;
  private boolean woken;

  synchronized void add(String address) {
    if (addresses.size() < MAX_ADDRESSES) {
      addresses.add(address);
    } else if (!addresses.contains(address)) {
      overflowed = true;
    }
    notifyAll();
  }

  /** Takes the one that has waited longest, or returns null. */
  synchronized @Nullable String poll() {
    Iterator<String> oldest = addresses.iterator();
    if (!oldest.hasNext()) {
      return null;
    }
    String address = oldest.next();
    oldest.remove();
    return address;
  }

  synchronized int size() {
    return addresses.size();
  }

  synchronized boolean hasOverflowed() {
    return overflowed;
  }

  /** Call it before writing everything. */
  synchronized void clear() {
    addresses.clear();
    overflowed = false;
  }

  /** Waits for a change or for {@link #wake}, but may return sooner. */
  @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
  synchronized void await(long millis) throws InterruptedException {
    if (addresses.isEmpty() && !woken) {
      MILLISECONDS.timedWait(this, millis);
    }
    woken = false;
  }

  synchronized void wake() {
    woken = true;
    notifyAll();
  }
}
