package dev.proxychain.benchmarks.parsing;

import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.jainsip.header.StrictParserFactory;
import dev.proxychain.jainsip.internal.AuthHeaderParser;
import dev.proxychain.jainsip.internal.StrictMessageParser;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import gov.nist.javax.sip.message.SIPMessage;
import gov.nist.javax.sip.parser.MessageParser;
import gov.nist.javax.sip.parser.StringMsgParser;
import io.pkts.buffer.Buffers;
import io.pkts.packet.sip.impl.SipParser;
import java.io.IOException;
import java.text.ParseException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** An INVITE with SDP and a Proxychain answer, from its bytes to each parser's message. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
public class MessageBenchmark {
  private final byte[] invite = SampleHeaders.inviteWith(SampleHeaders.PROXYCHAIN);
  private final MessageParser stock = new StringMsgParser();
  private final MessageParser strict = new StrictMessageParser();

  /** Installs this library's parsers of the authentication headers, as any guarded stack has. */
  @Setup
  public void start() {
    AuthHeaderParser.install();
  }

  @Benchmark
  public SIPMessage jainSip() throws ParseException {
    return parse(stock);
  }

  /** With the corrections of {@link StrictParserFactory}. */
  @Benchmark
  public SIPMessage jainSipStrict() throws ParseException {
    return parse(strict);
  }

  /** The proxy's parser, with its checks, and then the binding's fields. */
  @Benchmark
  public void netty(Blackhole fields) throws MalformedException {
    var request = (SipRequest) SipMessage.parse(invite);
    if (request.problem() != null) {
      throw new MalformedException(request.problem());
    }
    fields.consume(RequestFields.from(request));
    fields.consume(RequestFields.to(request));
    fields.consume(NameAddress.parseAll(request.headers("Contact")));
    fields.consume(request.headers(AuthHeader.PROXY_AUTHORIZATION));
  }

  /** The lazy parser of pkts.io, asked for the same fields. */
  @Benchmark
  public void pkts(Blackhole fields) throws IOException {
    var request = SipParser.frame(Buffers.wrap(invite));
    fields.consume(request.getViaHeader());
    fields.consume(request.getCallIDHeader());
    fields.consume(request.getCSeqHeader());
    fields.consume(request.getFromHeader());
    fields.consume(request.getToHeader());
    fields.consume(request.getContactHeader());
    fields.consume(request.getHeader(AuthHeader.PROXY_AUTHORIZATION).orElseThrow());
  }

  private SIPMessage parse(MessageParser parser) throws ParseException {
    // With no listener, a header that does not parse fails the run.
    return parser.parseSIPMessage(invite, true, true, null);
  }
}
