package dev.proxychain.benchmarks.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.benchmarks.ParsedRequest;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.RequestBinding;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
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

/**
 * The floor: the JCA calls that each scheme's verification cannot do without, on reused engines and
 * prepared inputs. A hash's time depends only on its input's length, so only the lengths are real.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the fixtures.
public class HashBenchmark {
  private static final int HEX_MD5 = 32;
  private static final int NONCE = 63;

  private final ParsedRequest invite = ParsedRequest.invite(Phone.FIRST_SERIAL);
  private final SecretKeySpec sessionKey = new SecretKeySpec(new byte[Bytes16.LENGTH], "HMAC");
  private final byte[] methodAndUri = ("INVITE:" + invite.requestUri()).getBytes(UTF_8);
  private final byte[] digestInput =
      new byte[HEX_MD5 + NONCE + HEX_MD5 + HEX_MD5 + "::00000001::auth:".length()];
  private final byte[] version1Signed =
      (ParsedRequest.CALLER + invite.requestUri() + "50").getBytes(UTF_8);
  private final byte[] version1Token = new byte[Bytes16.LENGTH];
  private final byte[] version2Signed = fields("pc2 request", "8 bytes!", "50", "D".repeat(32));
  private final byte[] version2Link = new byte[Bytes16.LENGTH + Integer.BYTES + Bytes16.LENGTH];
  private byte[] boundFields;
  private byte[] datagram;

  private MessageDigest md5;
  private MessageDigest sha256;
  private Mac hmacMd5;
  private Mac hmacSha256;

  @Setup
  public void start() throws GeneralSecurityException, MalformedException {
    md5 = MessageDigest.getInstance("MD5");
    sha256 = MessageDigest.getInstance("SHA-256");
    hmacMd5 = Mac.getInstance("HmacMD5");
    hmacSha256 = Mac.getInstance("HmacSHA256");

    NameAddress from = RequestFields.from(invite);
    boundFields =
        fields(
            invite.method(),
            invite.requestUri(),
            from.uri(),
            from.tag(),
            RequestFields.to(invite).uri(),
            "",
            RequestFields.callId(invite),
            RequestFields.sequenceNumber(invite),
            NameAddress.parse(RequestFields.required(invite, "Contact")).uri() + " ",
            "",
            "",
            new String(invite.body(), UTF_8));
    if (!Arrays.equals(sha256.digest(boundFields), RequestBinding.of(invite))) {
      throw new IllegalStateException("The floor hashes other bytes than the proxy does");
    }
    var proxy = new Proxy(AuthScheme.PROXYCHAIN_2);
    datagram = Phone.batch(proxy, Carrier.STREAM, false).get(0).nextAnswer().request().toBytes();
  }

  private static byte[] fields(String... texts) {
    var bytes = new ByteArrayOutputStream();
    for (String text : texts) {
      bytes.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(text.length()).array());
      bytes.writeBytes(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  /** HA2 and the response, for a proxy that holds HA1 and does not authenticate its nonces. */
  @Benchmark
  public void digest(Blackhole hashes) {
    hashes.consume(md5.digest(methodAndUri));
    hashes.consume(md5.digest(digestInput));
  }

  /** The answer's HMAC, under a key that differs by user, and one link of the chain. */
  @Benchmark
  public void proxychain1(Blackhole hashes) throws GeneralSecurityException {
    hmacMd5.init(sessionKey);
    hashes.consume(hmacMd5.doFinal(version1Signed));
    hashes.consume(md5.digest(version1Token));
  }

  /** The same two, and the hash that binds the answer to its request. */
  @Benchmark
  public void proxychain2(Blackhole hashes) throws GeneralSecurityException {
    hashes.consume(sha256.digest(boundFields));
    hmacSha256.init(sessionKey);
    hashes.consume(hmacSha256.doFinal(version2Signed));
    hashes.consume(sha256.digest(version2Link));
  }

  /** What a stateless proxy adds to any scheme: a hash of the whole datagram. */
  @Benchmark
  public byte[] datagram() {
    return sha256.digest(datagram);
  }
}
