package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The heap bytes that each thread of a JVM has allocated, from its extended thread dump. */
record Allocation(Map<String, Count> byThread) {
  private static final String UNITS = "BKMG";
  private static final Pattern THREAD =
      Pattern.compile("(?m)^\"(.*\" #\\d+) .* allocated=(\\d+)([" + UNITS + "]) ");

  /** A count that the JVM has rounded down to a whole unit. */
  record Count(long bytes, long unit) {}

  static Allocation of(Testbed testbed, Child jvm) throws Exception {
    List<String> jcmd = List.of(Testbed.jdkTool("jcmd"), "" + jvm.pid(), "Thread.print", "-e");
    return parse(testbed.start("jcmd", jcmd).awaitOutput());
  }

  static Allocation parse(String threadDump) {
    Map<String, Count> counts = new HashMap<>();
    for (Matcher thread = THREAD.matcher(threadDump); thread.find(); ) {
      long unit = 1L << (10 * UNITS.indexOf(thread.group(3)));
      counts.put(thread.group(1), new Count(Long.parseLong(thread.group(2)) * unit, unit));
    }
    if (counts.isEmpty()) {
      throw new Failure("This JVM's thread dump does not show allocation. Use a HotSpot JDK.");
    }
    return new Allocation(counts);
  }

  /** Returns what the threads that are still alive have allocated since. */
  long bytesSince(Allocation earlier) {
    return byThread.keySet().stream().mapToLong(name -> bytes(name) - earlier.bytes(name)).sum();
  }

  /** Returns how far rounding can have moved the counts that changed. */
  long roundingSince(Allocation earlier) {
    return byThread.entrySet().stream()
        .filter(thread -> thread.getValue().bytes != earlier.bytes(thread.getKey()))
        .mapToLong(thread -> thread.getValue().unit)
        .sum();
  }

  private long bytes(String thread) {
    Count count = byThread.get(thread);
    return count == null ? 0 : count.bytes;
  }
}
