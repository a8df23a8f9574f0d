package dev.proxychain.benchmarks.testbed.load;

import io.netty.channel.socket.DatagramChannel;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends a message until told to stop, by the timers of RFC 3261 sections 13.3.1.4 and 17.1. */
final class Resender implements Runnable {
  static final long T1_MILLIS = 500;
  static final long T2_MILLIS = 4000;
  static final long TIMEOUT_MILLIS = 64 * T1_MILLIS;

  /** What is sent. */
  enum Kind {
    INVITE,
    OTHER_REQUEST,
    ANSWER
  }

  private final Sockets sockets;
  private final Peer peer;
  private final String message;
  private final Kind kind;
  private final Runnable onTimeout;
  private boolean repeats;
  private long intervalMillis = T1_MILLIS;
  private long waitedMillis;
  private @Nullable Future<?> timer;

  Resender(Sockets sockets, Peer peer, String message, Kind kind, Runnable onTimeout) {
    this.sockets = sockets;
    this.peer = peer;
    this.message = message;
    this.kind = kind;
    this.onTimeout = onTimeout;
    // A 2xx is repeated on any transport, since a later hop may be UDP.
    this.repeats = kind == Kind.ANSWER || peer.channel() instanceof DatagramChannel;
  }

  Resender start() {
    schedule();
    peer.send(message);
    return this;
  }

  /** Takes note of a provisional response. The timeout stays, so that every call ends. */
  void proceeding() {
    repeats &= kind != Kind.INVITE;
    intervalMillis = T2_MILLIS;
  }

  void stop() {
    if (timer != null) {
      timer.cancel(false);
    }
  }

  @Override
  public void run() {
    if (waitedMillis >= TIMEOUT_MILLIS) {
      onTimeout.run();
      return;
    }
    intervalMillis = Math.min(2 * intervalMillis, kind == Kind.INVITE ? TIMEOUT_MILLIS : T2_MILLIS);
    schedule();
    if (repeats) {
      sockets.tally().retransmissions++;
      peer.send(message);
    }
  }

  private void schedule() {
    long wait = Math.min(intervalMillis, TIMEOUT_MILLIS - waitedMillis);
    waitedMillis += wait;
    timer = peer.channel().eventLoop().schedule(this, wait, TimeUnit.MILLISECONDS);
  }
}
