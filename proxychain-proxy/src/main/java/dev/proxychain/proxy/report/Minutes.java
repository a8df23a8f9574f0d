package dev.proxychain.proxy.report;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.proxychain.internal.support.ProxyStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts calls and refusals for each minute of the last hour. Thread-safe. */
public final class Minutes {
  private static final int KEPT = 60;

  private record Counts(long minute, LongAdder calls, LongAdder refusals) {}

  private final AtomicReferenceArray<@Nullable Counts> ring = new AtomicReferenceArray<>(KEPT);

  public void countCall() {
    current().calls.increment();
  }

  void countRefusal() {
    current().refusals.increment();
  }

  private Counts current() {
    long minute = now();
    int slot = Math.floorMod(minute, KEPT);
    Counts counts = ring.get(slot);
    if (counts == null || counts.minute != minute) {
      ring.compareAndSet(slot, counts, new Counts(minute, new LongAdder(), new LongAdder()));
    }
    return requireNonNull(ring.get(slot));
  }

  /** Returns the minutes from this time on, oldest first. */
  public List<ProxyStatus.Minute> since(long millis) {
    List<ProxyStatus.Minute> minutes = new ArrayList<>();
    long last = now();
    for (long minute = Math.max(last - KEPT + 1, MILLISECONDS.toMinutes(millis));
        minute <= last;
        minute++) {
      Counts counts = ring.get(Math.floorMod(minute, KEPT));
      minutes.add(
          counts == null || counts.minute != minute
              ? new ProxyStatus.Minute(minute, 0, 0)
              : new ProxyStatus.Minute(
                  minute, counts.calls.intValue(), counts.refusals.intValue()));
    }
    return minutes;
  }

  private static long now() {
    return MILLISECONDS.toMinutes(System.currentTimeMillis());
  }
}
