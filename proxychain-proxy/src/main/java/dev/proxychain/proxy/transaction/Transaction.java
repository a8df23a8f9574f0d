package dev.proxychain.proxy.transaction;

import dev.proxychain.proxy.transport.Flow;

/**
 * What the four state machines share. A state has at most a retransmission timer and a timer that
 * ends it, so one place in the wheel serves for both.
 */
abstract sealed class Transaction extends TimerWheel.Timer
    permits ServerTransaction, ClientTransaction {
  // The object and its share of the table.
  private static final int OWN_BYTES = 128;

  final TransactionLayer layer;
  final long id;
  final Flow flow;
  final TransactionBudget.Share share;
  private long endsAtMillis;
  private int interval;
  private long charged;

  Transaction(TransactionLayer layer, long id, Flow flow, TransactionBudget.Share share) {
    this.share = share;
    this.layer = layer;
    this.id = id;
    this.flow = flow;
  }

  abstract void start();

  /** Sends the message again, and returns how long to wait now, after having waited this long. */
  abstract int retransmit(int waitedMillis);

  /** Hears that the timer that ends the present state has fired. */
  abstract void onStateTimeout();

  abstract void unlist();

  final boolean isReliable() {
    return flow.transport().isStream();
  }

  /**
   * Starts to retransmit after T1, unless the transport is reliable, and to give up after 64 T1.
   */
  final void retransmitUntilTimeout() {
    long now = layer.wheel.nowMillis();
    endsAtMillis = now + layer.timers.timeout();
    interval = layer.timers.t1();
    layer.wheel.startAt(this, isReliable() ? endsAtMillis : now + interval);
  }

  final void endStateAfter(int millis) {
    endsAtMillis = layer.wheel.nowMillis() + millis;
    layer.wheel.startAt(this, endsAtMillis);
  }

  /** Waits for what an unreliable transport may still deliver. Over a reliable one, ends now. */
  final void lingerFor(int millis) {
    if (isReliable()) {
      onStateTimeout();
    } else {
      endStateAfter(millis);
    }
  }

  @Override
  protected final void fire() {
    long now = layer.wheel.nowMillis();
    if (now >= endsAtMillis) {
      onStateTimeout();
    } else {
      interval = retransmit(interval);
      layer.wheel.startAt(this, Math.min(endsAtMillis, now + interval));
    }
  }

  /** Tells the budget how much it keeps on the heap from now on, besides itself. */
  final void holdBytes(long bytes) {
    charge(Math.max(leastCharge(), OWN_BYTES + bytes));
  }

  abstract long leastCharge();

  private void charge(long bytes) {
    share.pool().add(share.party(), bytes - charged);
    charged = bytes;
  }

  /** Enters the Terminated state. Call it once. */
  final void destroy() {
    stopTimer();
    charge(0);
    unlist();
  }
}
