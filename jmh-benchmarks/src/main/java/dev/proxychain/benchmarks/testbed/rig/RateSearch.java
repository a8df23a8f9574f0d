package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Callers;
import java.util.ArrayList;
import java.util.List;

/** Finds the highest rate at which a trial is {@linkplain Measurement#isClean clean}. */
public final class RateSearch {
  private static final double STRIDE = 1.16;
  private static final double PRECISION = 0.08;

  private final Testbed testbed;
  private final Pace pace;
  private final Figures figures;

  /** Tries one rate. */
  interface Trial {
    boolean isCleanAt(int perSecond) throws Exception;
  }

  public RateSearch(Testbed testbed, Pace pace, Figures figures) {
    this.testbed = testbed;
    this.pace = pace;
    this.figures = figures;
  }

  /** Searches once in each round, and adds the result to the figures. */
  public Spread highestClean(String name, Harness harness, int guess) throws Exception {
    Trial trial =
        rate -> {
          Measurement measured = harness.measure(rate, pace.seconds());
          testbed.say(name + " at " + measured);
          return measured.isClean();
        };
    int max = pace.isQuick() ? pace.rate() : Callers.MAX_RATE;
    List<Integer> found = new ArrayList<>();
    for (int round = 0; round < pace.rounds(); round++) {
      int start = round == 0 ? guess : found.get(round - 1);
      found.add(highestClean(Math.max(1, start), max, PRECISION, trial));
    }
    Spread rates = Spread.of(found, Integer::doubleValue);
    figures.putIn("highestCleanRates", name, rates);
    return rates;
  }

  /**
   * Strides up or down from a guess, and then halves the gap.
   *
   * @param precision how far above the result a rate may be untried, such as 0.1
   * @return 0 if no rate was clean, and at most {@code max}
   */
  static int highestClean(int guess, int max, double precision, Trial trial) throws Exception {
    int clean = 0;
    int unclean = Integer.MAX_VALUE;
    int next = Math.min(guess, max);
    while (clean < max && unclean > Math.max(clean + 1, clean * (1 + precision))) {
      if (trial.isCleanAt(next)) {
        clean = next;
      } else {
        unclean = next;
      }
      if (unclean == Integer.MAX_VALUE) {
        next = (int) Math.min(max, Math.ceil(clean * STRIDE));
      } else {
        next = clean == 0 ? (int) (unclean / STRIDE) : (clean + unclean) / 2;
      }
    }
    return clean;
  }
}
