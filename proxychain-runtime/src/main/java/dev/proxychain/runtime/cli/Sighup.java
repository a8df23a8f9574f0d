package dev.proxychain.runtime.cli;

import dev.proxychain.internal.log.Causes;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Catches SIGHUP, which would otherwise stop the JVM. */
final class Sighup {
  private static final Logger log = LoggerFactory.getLogger(Sighup.class);

  private final Semaphore received = new Semaphore(0);

  /**
   * By reflection, since javac has a warning for {@code sun.misc.Signal} that cannot be turned off.
   */
  Sighup() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      var release =
          MethodHandles.publicLookup().bind(received, "release", MethodType.methodType(void.class));
      Object before =
          signal
              .getMethod("handle", signal, handler)
              .invoke(
                  null,
                  signal.getConstructor(String.class).newInstance("HUP"),
                  MethodHandleProxies.asInterfaceInstance(
                      handler, MethodHandles.dropArguments(release, 0, signal)));
      if (handler.getField("SIG_IGN").get(null).equals(before)) {
        log.info("SIGHUP cannot reload the settings, since nohup or a parent has it ignored");
      }
    } catch (ReflectiveOperationException e) {
      log.info("SIGHUP cannot reload the settings here: {}", Causes.describe(e));
    }
  }

  /** Waits for the next. Those that have gathered count as one. */
  void await() throws InterruptedException {
    received.acquire();
    received.drainPermits();
  }
}
