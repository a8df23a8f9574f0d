package dev.proxychain.benchmarks.auth;

import dev.proxychain.benchmarks.meter.Meter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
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
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The proxy's whole decision on an answer, from the headers' text to the user: parsing, limits,
 * look-up, hashes, replay check and entitlement. Anything but a first acceptance fails the run.
 *
 * <p>Read allocation from {@code allocated}; {@code -prof gc} would count the phones too.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@OperationsPerInvocation(Phone.BATCH)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the fixtures.
public class VerifyBenchmark {
  private static final Meter ALLOCATED = Meter.bytes("allocated");
  private static final Duration PATIENCE = Duration.ofMillis(20);

  @Param public AuthScheme scheme;
  @Param public Carrier carrier;

  private final AtomicLong arrivals = new AtomicLong();
  private Proxy proxy;
  private int threads;

  @Setup
  public void start(BenchmarkParams run) {
    proxy = new Proxy(scheme);
    threads = run.getThreads();
  }

  /**
   * Starts the threads' batches together; otherwise one would verify while another prepares. The
   * wait is bounded, because a thread whose iteration has ended never arrives.
   */
  private void awaitOtherThreads() {
    long everyone = (arrivals.getAndIncrement() / threads + 1) * threads;
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (arrivals.get() < everyone && System.nanoTime() - end < 0) {
      Thread.onSpinWait();
    }
  }

  /** One thread's users, and the answers that they are about to send. */
  @State(Scope.Thread)
  @SuppressWarnings("NullAway.Init")
  public static class Callers {
    private List<Phone> phones;
    private List<Delivery> answers;

    @Setup
    public void addUsers(VerifyBenchmark shared) {
      phones = Phone.batch(shared.proxy, shared.carrier, false);
    }

    @Setup(Level.Invocation)
    public void prepare(VerifyBenchmark shared) {
      answers = phones.stream().map(Phone::nextAnswer).toList();
      shared.awaitOtherThreads();
    }
  }

  @Benchmark
  public void alone(Callers callers, Blackhole users) {
    verify(callers, users);
  }

  /** A thread for each core shares the authenticator and its tables, each with its own users. */
  @Benchmark
  @Threads(Threads.MAX)
  public void contended(Callers callers, Blackhole users) {
    verify(callers, users);
  }

  private void verify(Callers callers, Blackhole users) {
    long before = Meter.allocatedBytes();
    for (Delivery answer : callers.answers) {
      users.consume(proxy.accept(answer));
    }
    ALLOCATED.add(Meter.allocatedBytes() - before, Phone.BATCH);
  }
}
