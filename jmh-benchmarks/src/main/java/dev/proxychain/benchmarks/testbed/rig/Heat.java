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
 * Contenders that are compared. They take turns in each round, so that a machine whose speed drifts
 * treats them alike.
 */
public final class Heat implements AutoCloseable {
  private final Testbed testbed;
  private final Pace pace;
  private final Figures figures;
  private final List<Lane> lanes = new ArrayList<>();
  private @Nullable Bench shared;

  /** One contender, and its measurements in the order of the rounds. */
  public record Lane(String name, Stand stand, int rate, List<Measurement> rounds) {
    public Spread spread(ToDoubleFunction<Measurement> figure) {
      return Spread.of(rounds, figure);
    }

    public double cpuMicros(int round) {
      return rounds.get(round).cpuMicros();
    }
  }

  /** Creates a heat whose contenders share this bench. */
  public Heat(Bench bench, Pace pace, Figures figures) {
    this(bench.testbed(), pace, figures);
    this.shared = bench;
  }

  /** Creates a heat whose contenders each bring a bench. */
  public Heat(Testbed testbed, Pace pace, Figures figures) {
    this.testbed = testbed;
    this.pace = pace;
    this.figures = figures;
  }

  /** Starts a contender and warms it up. */
  public Lane enter(String name, Contender contender, Load load) throws Exception {
    return enter(name, requireNonNull(shared), contender, load);
  }

  public Lane enter(String name, Bench bench, Contender contender, Load load) throws Exception {
    testbed.say("Warming up " + name);
    Stand stand = bench.stand(contender, load);
    int rate = pace.rate();
    if (pace.isAtEqualLoad()) {
      rate = stand.warmUpAtLoad(1, rate, pace.warmUp());
    } else {
      stand.warmUp(rate, contender.needsWarmUp() ? pace.warmUp() : 1);
    }
    var lane = new Lane(name, stand, rate, new ArrayList<>());
    lanes.add(lane);
    return lane;
  }

  /** Measures the rounds, and adds them to the figures. A failed call is a fault. */
  public void run() throws Exception {
    for (int round = 0; round < pace.rounds(); round++) {
      for (Lane lane : lanes) {
        Measurement measured = lane.stand.measure(lane.rate, pace.seconds());
        testbed.say(lane.name + " at " + measured);
        figures.expect(
            measured.calls().failed() == 0, lane.name + ": " + measured.calls().failures());
        lane.rounds.add(measured);
      }
    }
    for (Lane lane : lanes) {
      Map<String, Object> summary = new LinkedHashMap<>();
      summary.put("cpuMicrosPerCall", lane.spread(Measurement::cpuMicros));
      summary.put("serverCpuMicrosPerCall", lane.spread(one -> one.cpuMicros(Meters.SERVER)));
      summary.put("setUpMillis", lane.spread(one -> one.calls().setUpMillis(0.5)));
      summary.put("rounds", lane.rounds.stream().map(Measurement::toMap).toList());
      figures.putIn("contenders", lane.name, summary);
    }
  }

  /** Works a figure out within each round. */
  public Spread inRounds(ToDoubleFunction<Integer> inRound) {
    return Spread.of(IntStream.range(0, pace.rounds()).boxed().toList(), inRound);
  }

  /** Records a figure that is worked out within each round. */
  public void compare(String name, ToDoubleFunction<Integer> inRound) {
    Spread spread = inRounds(inRound);
    testbed.say(name + ": " + spread);
    figures.putIn("comparisons", name, spread);
  }

  /** Records one lane's CPU per call over another's. */
  public void compareCpu(Lane one, Lane other) {
    compare(
        "CPU of " + one.name + " over " + other.name,
        round -> one.cpuMicros(round) / other.cpuMicros(round));
  }

  @Override
  public void close() {
    lanes.forEach(lane -> lane.stand.close());
  }
}
