package dev.proxychain.benchmarks.parsing;

import dev.proxychain.benchmarks.ParsedRequest;
import dev.proxychain.internal.chain.Answer;
import dev.proxychain.internal.digest.DigestAnswer;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.SipUri;
import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.parser.FromParser;
import gov.nist.javax.sip.parser.ProxyAuthorizationParser;
import java.text.ParseException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** One header's text to the values that a verifier needs, beside JAIN-SIP's own parsers. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
public class HeaderBenchmark {
  // Not constants, which the compiler could fold.
  private String from = ParsedRequest.invite(0).headers("From").get(0);
  private String proxychain = SampleHeaders.PROXYCHAIN;
  private String digest = SampleHeaders.DIGEST;
  private String fromLine = "From: " + from + "\n";
  private String digestLine = AuthHeader.PROXY_AUTHORIZATION + ": " + digest + "\n";

  @Benchmark
  public Answer proxychainAnswer() throws MalformedException {
    return Answer.parse(AuthHeader.parse(proxychain));
  }

  @Benchmark
  public DigestAnswer digestAnswer() throws MalformedException {
    return DigestAnswer.parse(AuthHeader.parse(digest), DigestHash.MD5);
  }

  @Benchmark
  public SIPHeader digestAnswerByJainSip() throws ParseException {
    return new ProxyAuthorizationParser(digestLine).parse();
  }

  @Benchmark
  public void from(Blackhole parts) throws MalformedException {
    NameAddress address = NameAddress.parse(from);
    parts.consume(address.tag());
    parts.consume(SipUri.parse(address.uri()));
  }

  @Benchmark
  public SIPHeader fromByJainSip() throws ParseException {
    return new FromParser(fromLine).parse();
  }
}
