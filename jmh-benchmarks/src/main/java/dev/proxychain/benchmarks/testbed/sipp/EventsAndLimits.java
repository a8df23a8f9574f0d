package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code --events} and the call limits add: two stateful proxies of ours, in turns. */
final class EventsAndLimits {
  private static final String PART = "events";
  private static final int EVENTS_OF_A_CALL = 3;

  private EventsAndLimits() {}

  static void run(Testbed testbed, Launcher plain, Sipp sipp, SippOptions options, Figures figures)
      throws Exception {
    Path file = testbed.file("events.jsonl");
    // Each call is counted against both limits, and none reaches them.
    try (var capped =
            new Launcher(
                testbed,
                "capped",
                options.users,
                options,
                "--max-calls=10000",
                "--calls-per-minute=10000");
        ProxyUnderTest without = plain.proxy(Product.PROXYCHAIN, Mode.STATEFUL, sipp.callee());
        ProxyUnderTest with =
            capped.start(List.of("--upstream=" + sipp.callee(), "--events=" + file))) {
      var calls = new SteadyCalls(testbed, plain, sipp, options, figures);
      List<Double> off = new ArrayList<>();
      List<Double> on = new ArrayList<>();
      int rounds = options.roundsOr(3);
      for (int round = 0; round < rounds; round++) {
        off.add(calls.cpuMicrosEach(without, round));
        on.add(calls.cpuMicrosEach(with, round));
        testbed.say(
            String.format(
                Locale.ROOT,
                "events, CPU for a call: %.0f without, %.0f with",
                off.get(round),
                on.get(round)));
      }
      Spread ratio =
          Spread.of(IntStream.range(0, rounds).boxed().toList(), n -> on.get(n) / off.get(n));
      testbed.say("events, CPU with over without: " + ratio);
      figures.putIn(PART, "without", Spread.of(off, cpu -> cpu));
      figures.putIn(PART, "with", Spread.of(on, cpu -> cpu));
      figures.putIn(PART, "ratio", ratio);
    }
    try (Stream<String> lines = Files.lines(file)) {
      Map<Boolean, Long> counts =
          lines.collect(
              Collectors.partitioningBy(
                  line -> line.contains("\"call_ended\""), Collectors.counting()));
      long ended = counts.getOrDefault(true, 0L);
      figures.putIn(PART, "callsRecorded", ended);
      figures.expect(
          ended > 0 && ended + counts.getOrDefault(false, 0L) == EVENTS_OF_A_CALL * ended,
          "Not every call has its three events");
    }
  }
}
