package dev.proxychain.benchmarks.issuing;

import static dev.proxychain.benchmarks.ParsedRequest.CALLER;
import static dev.proxychain.benchmarks.ParsedRequest.REALM;

import dev.proxychain.benchmarks.meter.Overhead;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.credential.Issuer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Issuing a version 2 credential and its bare hashes in turn, for their ratio. The bare side is
 * three HMACs under one key and the chain's links, on reused engines and inputs of the real
 * lengths.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@OperationsPerInvocation(IssueOverheadBenchmark.TURN)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the fixtures.
public class IssueOverheadBenchmark {
  static final int TURN = 32;

  private static final Overhead ISSUE = new Overhead("issue");
  private static final int LINK_BYTES = Bytes16.LENGTH + Integer.BYTES + Bytes16.LENGTH;
  private static final int HASH_BYTES = 32;

  private final IssueBenchmark issuer = new IssueBenchmark();
  private final IssueBenchmark.Chain chain = new IssueBenchmark.Chain();
  private final SecretKeySpec accountKey = new SecretKeySpec(new byte[HASH_BYTES], "HMAC");
  private final List<byte[]> derivations =
      List.of(sizedFor("pc2 hello", CALLER, REALM), terms("pc2 session"), terms("pc2 chain"));
  private final byte[] link = new byte[LINK_BYTES];
  private MessageDigest sha256;
  private Mac hmac;

  @Setup
  public void start() throws GeneralSecurityException {
    chain.length = Issuer.DEFAULT_LENGTH;
    sha256 = MessageDigest.getInstance("SHA-256");
    hmac = Mac.getInstance("HmacSHA256");
  }

  private static byte[] terms(String label) {
    return sizedFor(
        label,
        CALLER,
        REALM,
        IssueBenchmark.PROXY,
        "n".repeat(Bytes16.LENGTH),
        Integer.toString(Issuer.DEFAULT_LENGTH),
        Long.toString(IssueBenchmark.EXPIRY));
  }

  private static byte[] sizedFor(String... fields) {
    return new byte[Stream.of(fields).mapToInt(field -> Integer.BYTES + field.length()).sum()];
  }

  @Benchmark
  public void inTurn(Blackhole results) throws GeneralSecurityException {
    long start = System.nanoTime();
    for (int n = 0; n < TURN; n++) {
      results.consume(issuer.proxychain2(chain));
    }
    long middle = System.nanoTime();
    for (int n = 0; n < TURN; n++) {
      hashOnly(results);
    }
    ISSUE.add(middle - start, System.nanoTime() - middle, TURN);
  }

  private void hashOnly(Blackhole results) throws GeneralSecurityException {
    hmac.init(accountKey);
    for (byte[] derivation : derivations) {
      results.consume(hmac.doFinal(derivation));
    }
    for (int n = 0; n < chain.length; n++) {
      sha256.update(link);
      sha256.digest(link, LINK_BYTES - HASH_BYTES, HASH_BYTES);
    }
    results.consume(link);
  }
}
