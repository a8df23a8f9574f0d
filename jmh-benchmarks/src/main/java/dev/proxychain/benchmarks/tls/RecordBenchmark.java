package dev.proxychain.benchmarks.tls;

import dev.proxychain.benchmarks.ParsedRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One INVITE with SDP on an open connection. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the fixtures.
public class RecordBenchmark {
  /** Two of TLS 1.3 and two of 1.2. The last encrypts as the main suite of Shen et al. does. */
  @Param({
    "TLS_AES_128_GCM_SHA256",
    "TLS_CHACHA20_POLY1305_SHA256",
    "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
    "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA"
  })
  public String cipherSuite;

  private final ByteBuffer invite = ByteBuffer.wrap(ParsedRequest.invite(0).toBytes());
  private TlsPair pair;

  // For each iteration, so that no key lives long enough to be due for an update.
  @Setup(Level.Iteration)
  public void connect() throws SSLException {
    pair.connect(Handshake.FULL);
  }

  @Setup
  public void start() throws GeneralSecurityException, IOException {
    pair = new TlsPair(cipherSuite, "P-256");
  }

  @Benchmark
  public void encrypt() throws SSLException {
    pair.server.inbound.clear();
    if (pair.client.send(invite.clear(), pair.server).bytesConsumed() != invite.capacity()) {
      throw new SSLException("The message did not fit one record");
    }
  }

  /** What a proxy pays to pass a message from one connection to another. */
  @Benchmark
  public void encryptAndDecrypt() throws SSLException {
    encrypt();
    pair.server.receive();
    if (!pair.server.plaintext.flip().equals(invite.clear())) {
      throw new SSLException("The message changed on its way");
    }
  }
}
