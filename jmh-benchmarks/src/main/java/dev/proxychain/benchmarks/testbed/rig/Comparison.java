package dev.proxychain.benchmarks.testbed.rig;

import static java.util.Objects.requireNonNull;

import dev.proxychain.benchmarks.testbed.load.Load;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Measures several contenders in interleaved rounds, so that drift in the machine's speed affects
 * them alike.
 */
public final class Comparison implements AutoCloseable {
  private final Testbed testbed;
  private final Pace pace;
  private final Figures figures;
  private final List<Variant> variants = new ArrayList<>();
  private @Nullable Bench shared;

  /** One contender under one load, and its measurements in the order of the rounds. */
  public record Variant(String name, Harness harness, int rate, List<Measurement> rounds) {
    public Spread spread(ToDoubleFunction<Measurement> figure) {
      return Spread.of(rounds, figure);
    }

    public double cpuMicros(int round) {
      return rounds.get(round).cpuMicros();
    }
  }

  /** Creates a comparison whose contenders share this bench. */
  public Comparison(Bench bench, Pace pace, Figures figures) {
    this(bench.testbed(), pace, figures);
    this.shared = bench;
  }

  /** Creates a comparison in which each contender has its own bench. */
  public Comparison(Testbed testbed, Pace pace, Figures figures) {
    this.testbed = testbed;
    this.pace = pace;
    this.figures = figures;
  }

  /** Starts a contender and warms it up. */
  public Variant enter(String name, Contender contender, Load load) throws Exception {
    return enter(name, requireNonNull(shared), contender, load);
  }

  public Variant enter(String name, Bench bench, Contender contender, Load load) throws Exception {
    testbed.say("Warming up " + name);
    Harness harness = bench.harness(contender, load);
    int rate = pace.rate();
    if (pace.isAtEqualLoad()) {
      rate = harness.warmUpAtLoad(1, rate, pace.warmUp());
    } else {
      harness.warmUp(rate, contender.needsWarmUp() ? pace.warmUp() : 1);
    }
    var variant = new Variant(name, harness, rate, new ArrayList<>());
    variants.add(variant);
    return variant;
  }

  /** Measures the rounds, and adds them to the figures. A failed call is a fault. */
  public void run() throws Exception {
    for (int round = 0; round < pace.rounds(); round++) {
      for (Variant variant : variants) {
        Measurement measured = variant.harness.measure(variant.rate, pace.seconds());
        testbed.say(variant.name + " at " + measured);
        figures.expect(
            measured.calls().failed() == 0, variant.name + ": " + measured.calls().failures());
        variant.rounds.add(measured);
      }
    }
    for (Variant variant : variants) {
      Map<String, Object> summary = new LinkedHashMap<>();
      summary.put("cpuMicrosPerCall", variant.spread(Measurement::cpuMicros));
      summary.put("serverCpuMicrosPerCall", variant.spread(one -> one.cpuMicros(Meters.SERVER)));
      summary.put("setUpMillis", variant.spread(one -> one.calls().setUpMillis(0.5)));
      summary.put("rounds", variant.rounds.stream().map(Measurement::toMap).toList());
      figures.putIn("contenders", variant.name, summary);
    }
  }

  /** Computes a figure for each round, and returns its median and range. */
  public Spread inRounds(ToDoubleFunction<Integer> inRound) {
    return Spread.of(IntStream.range(0, pace.rounds()).boxed().toList(), inRound);
  }

  /** Records a figure that is worked out within each round. */
  public void compare(String name, ToDoubleFunction<Integer> inRound) {
    Spread spread = inRounds(inRound);
    testbed.say(name + ": " + spread);
    figures.putIn("comparisons", name, spread);
  }

  /** Records one variant's CPU per call over another's. */
  public void compareCpu(Variant one, Variant other) {
    compare(
        "CPU of " + one.name + " over " + other.name,
        round -> one.cpuMicros(round) / other.cpuMicros(round));
  }

  @Override
  public void close() {
    variants.forEach(variant -> variant.harness.close());
  }
}
