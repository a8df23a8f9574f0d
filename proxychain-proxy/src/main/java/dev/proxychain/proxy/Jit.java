package dev.proxychain.proxy;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** The JVM's compiler, as the {@link WarmUp} steers and watches it. */
public final class Jit {
  static final String DIRECTIVES = "compiler-directives.txt";
  // A compilation counts only once it ends, and on a busy machine one can take over a second.
  private static final long QUIET_NANOS = SECONDS.toNanos(2);
  private static final long NEGLIGIBLE_MILLIS = 50;

  private final @Nullable CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
  private long quietSinceNanos = System.nanoTime();
  private long compiledMillis;

  /**
   * Has HotSpot compile each step of a message's path once. Left alone, it inlines the steps into
   * each other again and again, which takes it three times as long and gives no faster code.
   */
  static void addDirectives() throws IOException, JMException {
    Path file = Files.createTempFile("proxychain", DIRECTIVES);
    try (InputStream directives = requireNonNull(Jit.class.getResourceAsStream(DIRECTIVES))) {
      Files.write(file, directives.readAllBytes());
      Object answer =
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "compilerDirectivesAdd",
                  new Object[] {new String[] {file.toString()}},
                  new String[] {String[].class.getName()});
      if (!answer.toString().contains("directives added")) {
        throw new JMException("The JVM refused them");
      }
    } finally {
      Files.delete(file);
    }
  }

  /** Returns whether it has had next to nothing to do for a while. Call it often. */
  public boolean isIdle() {
    long total = compiler == null ? 0 : compiler.getTotalCompilationTime();
    if (total - compiledMillis > NEGLIGIBLE_MILLIS) {
      compiledMillis = total;
      quietSinceNanos = System.nanoTime();
    }
    return System.nanoTime() - quietSinceNanos > QUIET_NANOS;
  }
}
