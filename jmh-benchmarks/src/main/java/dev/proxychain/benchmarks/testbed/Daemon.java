package dev.proxychain.benchmarks.testbed;

import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that works until its socket or stream is closed. */
final class Daemon {
  private static final Logger log = LoggerFactory.getLogger(Daemon.class);

  /** What the thread does. */
  interface Work {
    void run() throws IOException, InterruptedException;
  }

  private Daemon() {}

  static Thread start(String name, Work work) {
    var thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | InterruptedException e) {
                log.debug("{} has ended", name, e);
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
