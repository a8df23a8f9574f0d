package dev.proxychain.benchmarks.identity;

import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.VerifiedIdentity;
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

/**
 * Signing and verifying a whole request, each beside the provider's bare operation on the same
 * bytes. Everything runs on the measuring thread, so the hand-over to a pool is not counted.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 2)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls setUp.
public class IdentityBenchmark {
  /** The provider, the algorithm and the key. Only Bouncy Castle has every curve. */
  @Param({
    "corretto/ES256/P-256",
    "corretto/ecc-sha1/secp224r1",
    "corretto/ecc-sha1/P-256",
    "corretto/rsa-sha1/RSA-1024",
    "corretto/rsa-sha1/RSA-2048",
    "corretto/rsa-sha1/RSA-3072",
    "bc/ES256/P-256",
    "bc/ecc-sha1/secp160r1",
    "bc/ecc-sha1/secp224r1",
    "bc/ecc-sha1/P-256",
    "bc/rsa-sha1/RSA-1024",
    "bc/rsa-sha1/RSA-2048",
    "bc/rsa-sha1/RSA-3072",
    "jdk/ES256/P-256",
    "jdk/ecc-sha1/P-256",
    "jdk/rsa-sha1/RSA-1024",
    "jdk/rsa-sha1/RSA-2048",
    "jdk/rsa-sha1/RSA-3072"
  })
  public String suite;

  private SignedCalls calls;

  @Setup
  public void setUp() throws GeneralSecurityException {
    calls = SignedCalls.of(suite);
  }

  @Benchmark
  public byte[] signBare() throws GeneralSecurityException {
    calls.bareSigner.update(calls.next().input());
    return calls.bareSigner.sign();
  }

  // Here and below, the cast fails the run unless the outcome is a success.
  @Benchmark
  public IdentityHeaders signRequest() {
    return (IdentityHeaders) calls.signer.sign(calls.next().unsigned(), calls.caller).join();
  }

  @Benchmark
  public void verifyBare() throws GeneralSecurityException {
    SignedCalls.Call call = calls.next();
    calls.bareVerifier.update(call.input());
    if (!calls.bareVerifier.verify(call.bareSignature())) {
      throw new IllegalStateException("The provider refused its own signature");
    }
  }

  /** A call that comes round again counts as a retransmission, which skips no check. */
  @Benchmark
  public VerifiedIdentity verifyRequest() {
    return (VerifiedIdentity) calls.verifier.verify(calls.next().signed()).join();
  }
}
