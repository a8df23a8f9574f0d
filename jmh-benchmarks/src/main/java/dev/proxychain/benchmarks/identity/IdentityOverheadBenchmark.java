package dev.proxychain.benchmarks.identity;

import java.security.GeneralSecurityException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The four operations of {@link IdentityBenchmark} in turn, each timed. On a shared machine speed
 * drifts between runs by more than our overhead; in turn, both sides of a ratio drift together.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 5)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls setUp.
public class IdentityOverheadBenchmark {
  // So many checks for each signature that both get a like share of an RSA run.
  private static final int RSA_CHECKS_PER_SIGNATURE = 20;

  /** The time spent in each operation. Divide a request's by the bare one's. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Totals {
    public long signatures;
    public long signBareNanos;
    public long signRequestNanos;
    public long checks;
    public long verifyBareNanos;
    public long verifyRequestNanos;

    @Setup(Level.Iteration)
    public void clear() {
      signatures = signBareNanos = signRequestNanos = 0;
      checks = verifyBareNanos = verifyRequestNanos = 0;
    }
  }

  /** As in {@link IdentityBenchmark}. The fastest provider makes our share the largest. */
  @Param({"corretto/ES256/P-256", "corretto/ecc-sha1/P-256", "corretto/rsa-sha1/RSA-2048"})
  public String suite;

  private final IdentityBenchmark operations = new IdentityBenchmark();
  private int checksPerSignature;

  @Setup
  public void setUp() throws GeneralSecurityException {
    operations.suite = suite;
    operations.setUp();
    checksPerSignature = suite.contains("RSA") ? RSA_CHECKS_PER_SIGNATURE : 1;
  }

  @Benchmark
  public void inTurn(Totals totals, Blackhole results) throws GeneralSecurityException {
    long start = System.nanoTime();
    results.consume(operations.signBare());
    long middle = System.nanoTime();
    results.consume(operations.signRequest());
    totals.signRequestNanos += System.nanoTime() - middle;
    totals.signBareNanos += middle - start;
    totals.signatures++;
    for (int n = 0; n < checksPerSignature; n++) {
      start = System.nanoTime();
      operations.verifyBare();
      middle = System.nanoTime();
      results.consume(operations.verifyRequest());
      totals.verifyRequestNanos += System.nanoTime() - middle;
      totals.verifyBareNanos += middle - start;
      totals.checks++;
    }
  }
}
