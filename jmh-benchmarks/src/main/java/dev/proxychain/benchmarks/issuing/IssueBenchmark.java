package dev.proxychain.benchmarks.issuing;

import static dev.proxychain.benchmarks.ParsedRequest.CALLER;
import static dev.proxychain.benchmarks.ParsedRequest.REALM;

import dev.proxychain.AccountKey;
import dev.proxychain.internal.chain.ChainCredential;
import dev.proxychain.internal.chain1.Version1Credential;
import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.credential.Demand;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Issuer;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.LeaseStates;
import dev.proxychain.internal.directory.Profile;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The issuer's work for one user, from the account's secrets to the grant. No database is read. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
public class IssueBenchmark {
  /** The lengths of the Proxychain paper's table 2. */
  @State(Scope.Thread)
  public static class Chain {
    @Param({"10", "100", "1000", "10000"})
    public int length;
  }

  static final String PROXY = "edge";
  static final long EXPIRY = 2_000_000_000;

  private static final String PASSWORD = "benchmark";

  private final SecureRandom random = new SecureRandom();
  private final Issuer issuer = new Issuer(REALM, random);
  private final AccountSecrets account =
      new AccountSecrets(
          CALLER,
          1,
          AccountKey.fromPassword(CALLER, REALM, PASSWORD),
          Ha1Set.fromPassword(CALLER, REALM, PASSWORD),
          Profile.PLAIN);
  private final Query version1 = query(new Demand(false, Version1Hash.MD5, Set.of()));
  private final Query version2 = query(new Demand(true, null, Set.of()));
  private final Query digest = query(new Demand(false, null, Set.of(DigestHash.MD5)));

  private Query query(Demand demand) {
    return Query.fresh(CALLER, demand, List.of(Lease.draw(1, EXPIRY, random)));
  }

  @Benchmark
  public Version1Credential proxychain1(Chain chain) {
    return Objects.requireNonNull(issue(version1, chain.length).version1());
  }

  @Benchmark
  public ChainCredential proxychain2(Chain chain) {
    return Objects.requireNonNull(issue(version2, chain.length).chain());
  }

  /** One lease's MD5 states, for both forms of the user's name. */
  @Benchmark
  public LeaseStates leasedDigest() {
    return issue(digest, Issuer.DEFAULT_LENGTH).states();
  }

  private Grant issue(Query query, int length) {
    return issuer.issue(account, PROXY, query, length, EXPIRY);
  }
}
