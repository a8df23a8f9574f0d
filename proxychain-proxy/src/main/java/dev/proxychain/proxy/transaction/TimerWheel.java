package dev.proxychain.proxy.transaction;

import java.util.Arrays;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One worker's timers. Starting and stopping one takes constant time and allocates nothing, which
 * matters because nearly all of them are stopped before they fire. Not thread-safe.
 */
public final class TimerWheel {
  /** How often to call {@link #advance}. A timer fires up to this much late, and never early. */
  public static final int TICK_MILLIS = 50;

  // More than 64 T1, so that most timers are visited only once.
  private static final int SLOTS = 1024;

  /** Something that can wait in a wheel. */
  public abstract static class Timer {
    private @Nullable Timer previous;
    private @Nullable Timer next;
    private long dueTick;

    protected abstract void fire();

    protected final void stopTimer() {
      if (previous != null) {
        previous.next = next;
        if (next != null) {
          next.previous = previous;
        }
        previous = null;
        next = null;
      }
    }

    private void insertAfter(Timer head) {
      stopTimer();
      previous = head;
      next = head.next;
      if (next != null) {
        next.previous = this;
      }
      head.next = this;
    }
  }

  private static final class Head extends Timer {
    @Override
    protected void fire() {
      throw new IllegalStateException("The head of a list is never started");
    }
  }

  private final LongSupplier clock;
  private final Timer[] slots = new Timer[SLOTS];
  private final Timer due = new Head();
  private long tick;

  /** Takes a clock in milliseconds that never goes back. */
  public TimerWheel(LongSupplier clock) {
    this.clock = clock;
    this.tick = Math.floorDiv(clock.getAsLong(), TICK_MILLIS);
    Arrays.setAll(slots, unused -> new Head());
  }

  public long nowMillis() {
    return clock.getAsLong();
  }

  /** Starts a timer, or starts it anew if it is running. */
  public void start(Timer timer, long delayMillis) {
    startAt(timer, nowMillis() + delayMillis);
  }

  void startAt(Timer timer, long dueMillis) {
    timer.dueTick = Math.max(tick + 1, Math.floorDiv(dueMillis + TICK_MILLIS - 1, TICK_MILLIS));
    timer.insertAfter(slots[Math.floorMod(timer.dueTick, SLOTS)]);
  }

  /** Fires the timers that are due. If one throws, the next call goes on with the others. */
  public void advance() {
    long now = Math.floorDiv(nowMillis(), TICK_MILLIS);
    fireDue();
    while (tick < now) {
      tick++;
      Timer timer = slots[Math.floorMod(tick, SLOTS)].next;
      while (timer != null) {
        Timer next = timer.next;
        if (timer.dueTick <= tick) {
          timer.insertAfter(due);
        }
        timer = next;
      }
      fireDue();
    }
  }

  // From a list of their own, since one that fires may start or stop any other.
  private void fireDue() {
    for (Timer timer = due.next; timer != null; timer = due.next) {
      timer.stopTimer();
      timer.fire();
    }
  }
}
