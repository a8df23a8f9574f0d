package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;

/** The wall clock of some processes, which libfaketime sets apart from the machine's. */
final class SteppedClock {
  private static final Path LIBRARY =
      Path.of("/usr/lib", architecture() + "-linux-gnu", "faketime/libfaketimeMT.so.1");

  private final Testbed testbed;
  private final Path file;

  SteppedClock(Testbed testbed, String name) throws IOException {
    if (!Files.exists(LIBRARY)) {
      throw new Failure(LIBRARY + " does not exist. Install Debian's libfaketime.");
    }
    this.testbed = testbed;
    this.file = testbed.file(name + ".clock");
    set(Duration.ZERO);
  }

  private static String architecture() {
    return System.getProperty("os.arch").replace("amd64", "x86_64");
  }

  /** Takes effect within a second. */
  void set(Duration ahead) throws IOException {
    Path draft = Files.writeString(Path.of(file + ".new"), "%+d%n".formatted(ahead.toSeconds()));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Gives this clock to the processes that {@code launch} starts. */
  <T> T rule(Callable<T> launch) throws Exception {
    return testbed.withEnvironment(
        Map.of(
            "LD_PRELOAD", LIBRARY.toString(),
            "FAKETIME_TIMESTAMP_FILE", file.toString(),
            "FAKETIME_CACHE_DURATION", "1",
            // A real step leaves the monotonic clock alone.
            "FAKETIME_DONT_FAKE_MONOTONIC", "1",
            "FAKETIME_FORCE_MONOTONIC_FIX", "0"),
        launch);
  }
}
