package dev.proxychain.benchmarks.tls;

import dev.proxychain.benchmarks.meter.Meter;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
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
 * One handshake with AES-128-GCM and the JDK's preferred key exchange. The score is both ends'
 * work; {@code client} and {@code server} are their shares. The certificates are always the same
 * two, and the JDK remembers that it has checked their signatures.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 3)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the fixtures.
public class HandshakeBenchmark {
  private static final Meter CLIENT = Meter.time("client");
  private static final Meter SERVER = Meter.time("server");

  @Param({"1.2", "1.3"})
  public String version;

  @Param({"RSA-2048", "P-256"})
  public String key;

  @Param public Handshake handshake;

  private TlsPair pair;

  @Setup
  public void start() throws GeneralSecurityException, IOException {
    String signature = key.startsWith("RSA") ? "RSA" : "ECDSA";
    String suite =
        switch (version) {
          case "1.2" -> "TLS_ECDHE_" + signature + "_WITH_AES_128_GCM_SHA256";
          case "1.3" -> "TLS_AES_128_GCM_SHA256";
          default -> throw new IllegalArgumentException("The versions are 1.2 and 1.3");
        };
    pair = new TlsPair(suite, key);
    pair.connect(Handshake.FULL);
  }

  @Benchmark
  public void connect() throws SSLException {
    pair.connect(handshake);
    CLIENT.add(pair.client.nanos(), 1);
    SERVER.add(pair.server.nanos(), 1);
  }
}
