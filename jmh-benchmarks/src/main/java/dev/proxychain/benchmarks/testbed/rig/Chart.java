package dev.proxychain.benchmarks.testbed.rig;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Figures of one kind, as the report shows them.
 *
 * @param note how they were found, and what is extrapolated
 */
public record Chart(String title, String unit, String note, List<Bar> bars) {
  /** One of our figures, and the paper's if it has one. */
  public record Bar(String label, Spread ours, @Nullable Double paper) {}

  public Chart(String title, String unit, String note) {
    this(title, unit, note, new ArrayList<>());
  }

  public void add(String label, Spread ours) {
    bars.add(new Bar(label, ours, null));
  }

  /** Adds a bar, with no figure of the paper's if that is NaN. */
  public void add(String label, Spread ours, double paper) {
    bars.add(new Bar(label, ours, Double.isNaN(paper) ? null : paper));
  }
}
