package dev.proxychain.identity.internal.fetch;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The end of one fetch. A read time-out would not do: a server can send a byte at a time. */
final class Deadline {
  private final long endNanos;
  private @Nullable Socket watched;
  private boolean expired;

  Deadline(Duration timeout) {
    this.endNanos = System.nanoTime() + timeout.toNanos();
  }

  int remainingMillis() throws SocketTimeoutException {
    long millis = TimeUnit.NANOSECONDS.toMillis(endNanos - System.nanoTime());
    if (millis <= 0) {
      throw timedOut();
    }
    return (int) Math.min(millis, Integer.MAX_VALUE);
  }

  /** Has this socket closed when the time is up. */
  synchronized void watch(Socket socket) throws SocketTimeoutException {
    if (expired) {
      throw timedOut();
    }
    watched = socket;
  }

  synchronized void expire() {
    expired = true;
    try {
      if (watched != null) {
        watched.close();
      }
    } catch (IOException alreadyBroken) {
      // The thread that reads from it fails either way.
    }
  }

  static SocketTimeoutException timedOut() {
    return new SocketTimeoutException("it took too long");
  }
}
