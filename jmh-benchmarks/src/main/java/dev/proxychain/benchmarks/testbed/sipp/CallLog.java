package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.rig.Spread;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The calls that SIPp completed, up to the 200 for their BYE. */
record CallLog(List<Entry> calls) {
  /**
   * One call.
   *
   * @param number from 1, in the order in which the calls started
   */
  record Entry(long number, Instant invited, Instant answered) {}

  /** Reads the lines that {@code uac.xml} logs. SIPp prints its variables as reals. */
  static CallLog parse(List<String> lines) {
    List<Entry> calls = new ArrayList<>();
    for (String line : lines) {
      if (line.startsWith("completed ")) {
        long[] values =
            Stream.of(line.split(" ", -1))
                .skip(1)
                // A variable whose value is 0 is printed as nothing.
                .mapToLong(word -> word.isEmpty() ? 0 : (long) Double.parseDouble(word))
                .toArray();
        calls.add(new Entry(values[0], time(values[1], values[2]), time(values[3], values[4])));
      }
    }
    return new CallLog(calls);
  }

  private static Instant time(long seconds, long micros) {
    return Instant.ofEpochSecond(seconds, 1000 * micros);
  }

  int completed() {
    return calls.size();
  }

  /** Leaves out this many of the first calls to start, whether or not they completed. */
  CallLog after(long first) {
    return new CallLog(calls.stream().filter(call -> call.number > first).toList());
  }

  long answeredBetween(Instant from, Instant to) {
    return calls.stream()
        .filter(call -> !call.answered.isBefore(from) && call.answered.isBefore(to))
        .count();
  }

  /** Returns the median time from the first INVITE to the 200, or NaN if no call completed. */
  double medianSetUpMillis() {
    return calls.isEmpty()
        ? Double.NaN
        : Spread.of(calls, call -> Duration.between(call.invited, call.answered).toNanos() / 1e6)
            .median();
  }
}
