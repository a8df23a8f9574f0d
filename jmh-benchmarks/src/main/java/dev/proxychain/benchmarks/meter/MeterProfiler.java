package dev.proxychain.benchmarks.meter;

import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** Reports every {@link Meter} that an iteration used, as a secondary result. */
public final class MeterProfiler implements InternalProfiler {
  @Override
  public String getDescription() {
    return "Figures that the benchmarks measure themselves";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    // Drops what a failed iteration left behind.
    Meter.ALL.forEach(Meter::read);
  }

  @Override
  public List<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    return Meter.ALL.stream().flatMap(meter -> meter.read().stream()).toList();
  }
}
