package dev.proxychain.benchmarks.testbed.rig;

import java.util.Collection;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The median and the range of a figure that was measured several times. */
public record Spread(double median, double min, double max) {
  public static <T> Spread of(Collection<T> rounds, ToDoubleFunction<T> figure) {
    double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
    int last = sorted.length - 1;
    return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%.2f (%.2f to %.2f)", median, min, max);
  }
}
