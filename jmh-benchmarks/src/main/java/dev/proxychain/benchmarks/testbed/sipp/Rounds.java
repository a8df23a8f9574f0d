package dev.proxychain.benchmarks.testbed.sipp;

import static java.util.Objects.requireNonNull;

import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/**
 * The figures of one part. The products take turns in each round, and are compared within it, since
 * a machine's speed drifts.
 */
final class Rounds {
  static final String CPU = "cpuMicrosEach";
  static final String SERVER_CPU = "serverCpuMicrosEach";
  static final String SET_UP = "setUpMillis";

  /** Measures one product once, and returns named figures. */
  interface Turn {
    Map<String, Number> measure(Product product, int round) throws Exception;
  }

  private final Testbed testbed;
  private final Figures figures;
  private final String part;
  private final Map<Product, List<Map<String, Number>>> results = new EnumMap<>(Product.class);
  private final Map<String, Spread> comparisons = new LinkedHashMap<>();

  Rounds(Testbed testbed, Figures figures, String part) {
    this.testbed = testbed;
    this.figures = figures;
    this.part = part;
  }

  /** Runs the rounds, and records each figure's spread and the ratios of CPU. */
  void run(int rounds, Turn turn) throws Exception {
    for (int round = 0; round < rounds; round++) {
      for (Product product : Product.values()) {
        Map<String, Number> measured = turn.measure(product, round);
        testbed.say(part + ", " + product.label() + ": " + describe(measured));
        results.computeIfAbsent(product, first -> new ArrayList<>()).add(measured);
      }
    }
    results.forEach((product, all) -> figures.putIn(part, product.label(), summary(all)));
    compare("CPU over ", CPU, (ours, theirs) -> ours / theirs);
  }

  /** Records a function of our figure and each Kamailio's. */
  void compare(String title, String figure, DoubleBinaryOperator function) {
    List<Map<String, Number>> ours = requireNonNull(results.get(Product.PROXYCHAIN));
    for (Product peer : List.of(Product.KAMAILIO_1, Product.KAMAILIO_8)) {
      List<Map<String, Number>> theirs = requireNonNull(results.get(peer));
      Spread spread =
          Spread.of(
              IntStream.range(0, ours.size()).boxed().toList(),
              n -> function.applyAsDouble(read(ours.get(n), figure), read(theirs.get(n), figure)));
      testbed.say(part + ", " + title + peer.label() + ": " + spread);
      comparisons.put(title + peer.label(), spread);
    }
    figures.putIn(part, "comparisons", comparisons);
  }

  private static Map<String, Object> summary(List<Map<String, Number>> rounds) {
    Map<String, Object> summary = new LinkedHashMap<>();
    for (String figure : rounds.get(0).keySet()) {
      summary.put(figure, Spread.of(rounds, round -> read(round, figure)));
    }
    summary.put("rounds", rounds);
    return summary;
  }

  private static double read(Map<String, Number> round, String figure) {
    return requireNonNull(round.get(figure), figure).doubleValue();
  }

  private static String describe(Map<String, Number> measured) {
    var line = new StringJoiner(", ");
    measured.forEach(
        (name, value) ->
            line.add(
                value instanceof Double real
                    ? String.format(Locale.ROOT, "%s %.2f", name, real)
                    : name + " " + value));
    return line.toString();
  }
}
