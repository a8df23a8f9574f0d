package dev.proxychain.benchmarks.auth;

import dev.proxychain.Header;
import java.util.List;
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

/** The proxy's decision on a first request, up to the challenge's text. It spends nothing. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the fixtures.
public class ChallengeBenchmark {
  @Param({"LEASED_DIGEST", "PROXYCHAIN_1", "PROXYCHAIN_2"})
  public AuthScheme scheme;

  private Proxy proxy;
  private Delivery firstRequest;

  @Setup
  public void start() {
    proxy = new Proxy(scheme);
    Phone phone = Phone.batch(proxy, Carrier.DATAGRAM, false).get(0);
    phone.dialAndGetChallenged();
    firstRequest = phone.send();
  }

  @Benchmark
  public List<Header> challenge() {
    return proxy.challenge(firstRequest);
  }
}
