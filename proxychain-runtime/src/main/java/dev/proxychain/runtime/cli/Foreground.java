package dev.proxychain.runtime.cli;

import dev.proxychain.runtime.file.FileErrors;
import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a server running until SIGTERM or SIGINT, then closes its parts and exits with 0. */
public final class Foreground implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Foreground.class);

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  // Left alone, the JVM would report a stop that was asked for as a failure (143).
  private final Thread onSignal =
      new Thread(() -> Runtime.getRuntime().halt(closeParts() ? 0 : Cli.FAILED), "stop");

  /** Takes over the signals, so that one that comes during start-up is also a clean stop. */
  public Foreground() {
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  /** Returns the part, which will be closed before those that were added earlier. */
  public synchronized <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  /** Prints {@code ready} and the details, then waits until the process ends. */
  public void ready(PrintWriter out, String details) throws InterruptedException {
    announce(out, details);
    new CountDownLatch(1).await();
  }

  static void announce(PrintWriter out, String details) {
    out.println("ready " + details);
    out.flush();
  }

  private synchronized boolean closeParts() {
    boolean clean = true;
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        log.error("Could not stop cleanly: {}", FileErrors.describe(e));
        clean = false;
      }
    }
    return clean;
  }

  /** Closes the parts after a start that failed, and leaves the exit status to the caller. */
  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException stopping) {
      log.debug("A signal is already stopping the process");
    }
    closeParts();
  }
}
