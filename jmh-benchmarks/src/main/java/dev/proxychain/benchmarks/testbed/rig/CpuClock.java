package dev.proxychain.benchmarks.testbed.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The user and system time of a process and its descendants. On Linux it is exact, where the JDK's
 * figure moves in steps of 10 ms.
 */
final class CpuClock {
  private static final boolean IS_EXACT = Files.isReadable(Path.of("/proc/self/schedstat"));

  private final ProcessHandle root;
  private final boolean countsCompiler;
  // Kept, so that the time of a thread or process that has ended stays in the sum.
  private final Map<ProcessHandle, Map<Path, Long>> byThread = new HashMap<>();
  private final Map<ProcessHandle, Long> byProcess = new HashMap<>();
  private final Map<ProcessHandle, Long> missed = new HashMap<>();

  CpuClock(ProcessHandle root, boolean countsCompiler) {
    this.root = root;
    this.countsCompiler = countsCompiler;
  }

  long nanos() {
    Stream.concat(Stream.of(root), root.descendants()).forEach(this::read);
    return byProcess.values().stream().mapToLong(Long::longValue).sum();
  }

  private void read(ProcessHandle process) {
    long coarse = process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
    long seen = IS_EXACT ? sumOfThreads(process) : 0;
    // Only the coarse figure has what a thread used between its last reading and its end.
    long unseen = countsCompiler || !IS_EXACT ? Math.max(0, coarse - seen) : 0;
    byProcess.put(process, seen + missed.merge(process, unseen, Math::max));
  }

  private long sumOfThreads(ProcessHandle process) {
    Map<Path, Long> used = byThread.computeIfAbsent(process, first -> new HashMap<>());
    for (Path thread : threadsOf(process)) {
      try {
        if (countsCompiler || !Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
          String times = Files.readString(thread.resolve("schedstat"));
          used.put(thread, Long.parseLong(times.substring(0, times.indexOf(' '))));
        }
      } catch (IOException ended) {
        // Its last reading stands.
      }
    }
    return used.values().stream().mapToLong(Long::longValue).sum();
  }

  private static List<Path> threadsOf(ProcessHandle process) {
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
      return threads.toList();
    } catch (IOException ended) {
      return List.of();
    }
  }
}
