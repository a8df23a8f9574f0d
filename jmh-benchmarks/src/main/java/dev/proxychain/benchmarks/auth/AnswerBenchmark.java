package dev.proxychain.benchmarks.auth;

import dev.proxychain.benchmarks.meter.Meter;
import dev.proxychain.internal.credential.Issuer;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The user agent's work for one request, up to the answer's text. The proxy must accept every
 * answer, off the clock. Chains have the default length of 100.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@OperationsPerInvocation(Phone.BATCH)
public class AnswerBenchmark {
  private static final Meter ALLOCATED = Meter.bytes("allocated");

  /** Phones that have just been challenged. To a phone, Leased Digest is Digest. */
  @State(Scope.Thread)
  @SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the fixtures.
  public static class Challenged {
    @Param({"DIGEST", "PROXYCHAIN_1", "PROXYCHAIN_2"})
    public AuthScheme scheme;

    private Proxy proxy;
    private List<Phone> phones;

    @Setup
    public void start() {
      proxy = new Proxy(scheme);
      phones = Phone.batch(proxy, Carrier.STREAM, false);
    }

    @Setup(Level.Invocation)
    public void dial() {
      phones.forEach(Phone::dialAndGetChallenged);
    }

    @TearDown(Level.Invocation)
    public void requireAcceptance() {
      phones.forEach(phone -> proxy.accept(phone.send()));
    }
  }

  /** Version 2 phones that know their chains. */
  @State(Scope.Thread)
  public static class Preempting {
    private final Proxy proxy = new Proxy(AuthScheme.PROXYCHAIN_2);
    private final List<Phone> phones = Phone.batch(proxy, Carrier.STREAM, true);
    private int tokensLeft;

    @Setup(Level.Invocation)
    public void dial() {
      if (tokensLeft == 0) {
        phones.forEach(phone -> proxy.accept(phone.nextAnswer()));
        tokensLeft = Issuer.DEFAULT_LENGTH - 1;
      }
      tokensLeft--;
      phones.forEach(Phone::dial);
    }

    @TearDown(Level.Invocation)
    public void requireAcceptance() {
      phones.forEach(phone -> proxy.accept(phone.send()));
    }
  }

  /** Reads and checks the challenge, and answers it. Each 100th brings a new chain to compute. */
  @Benchmark
  public void challenged(Challenged state) {
    long before = Meter.allocatedBytes();
    state.phones.forEach(Phone::answerChallenge);
    ALLOCATED.add(Meter.allocatedBytes() - before, Phone.BATCH);
  }

  @Benchmark
  public void preemptive(Preempting state) {
    long before = Meter.allocatedBytes();
    state.phones.forEach(Phone::addCredentials);
    ALLOCATED.add(Meter.allocatedBytes() - before, Phone.BATCH);
  }
}
