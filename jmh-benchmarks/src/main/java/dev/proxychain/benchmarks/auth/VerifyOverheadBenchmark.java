package dev.proxychain.benchmarks.auth;

import dev.proxychain.benchmarks.meter.Overhead;
import dev.proxychain.internal.sip.MalformedException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Version 2 of {@link VerifyBenchmark} and of {@link HashBenchmark} in turn, for their ratio. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@OperationsPerInvocation(Phone.BATCH)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the fixtures.
public class VerifyOverheadBenchmark {
  private static final Overhead VERIFY = new Overhead("verify");

  @Param public Carrier carrier;

  private final Proxy proxy = new Proxy(AuthScheme.PROXYCHAIN_2);
  private final HashBenchmark floor = new HashBenchmark();
  private List<Phone> phones;
  private List<Delivery> answers;

  @Setup
  public void start() throws GeneralSecurityException, MalformedException {
    floor.start();
    phones = Phone.batch(proxy, carrier, false);
  }

  @Setup(Level.Invocation)
  public void prepare() {
    answers = phones.stream().map(Phone::nextAnswer).toList();
  }

  @Benchmark
  public void inTurn(Blackhole results) throws GeneralSecurityException {
    long start = System.nanoTime();
    for (Delivery answer : answers) {
      results.consume(proxy.accept(answer));
    }
    long middle = System.nanoTime();
    for (int n = 0; n < Phone.BATCH; n++) {
      floor.proxychain2(results);
      if (carrier == Carrier.DATAGRAM) {
        results.consume(floor.datagram());
      }
    }
    VERIFY.add(middle - start, System.nanoTime() - middle, Phone.BATCH);
  }
}
