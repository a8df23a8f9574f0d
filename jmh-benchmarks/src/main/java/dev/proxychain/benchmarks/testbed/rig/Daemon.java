package dev.proxychain.benchmarks.testbed.rig;

import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that works until its socket or stream is closed. */
public final class Daemon {
  private static final Logger log = LoggerFactory.getLogger(Daemon.class);

  /** What the thread does. */
  public interface Work {
    void run() throws IOException, InterruptedException;
  }

  private Daemon() {}

  public static Thread start(String name, Work work) {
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
