package dev.proxychain.benchmarks.identity;

import dev.proxychain.benchmarks.meter.Overhead;
import java.security.GeneralSecurityException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The four operations of {@link IdentityBenchmark} in turn, for their ratios. */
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

  private static final Overhead SIGN = new Overhead("sign");
  private static final Overhead VERIFY = new Overhead("verify");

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
  public void inTurn(Blackhole results) throws GeneralSecurityException {
    long start = System.nanoTime();
    results.consume(operations.signBare());
    long middle = System.nanoTime();
    results.consume(operations.signRequest());
    SIGN.add(System.nanoTime() - middle, middle - start, 1);
    for (int n = 0; n < checksPerSignature; n++) {
      start = System.nanoTime();
      operations.verifyBare();
      middle = System.nanoTime();
      results.consume(operations.verifyRequest());
      VERIFY.add(System.nanoTime() - middle, middle - start, 1);
    }
  }
}
