package dev.proxychain.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * A parser under damaged input. Every build gives it a few thousand seeded mutations, and {@code
 * -Pfuzz} hands it to Jazzer.
 */
public abstract class FuzzCases {
  private static final int ROUNDS = 1500;
  private static final String AWKWARD = "\r\n\t \0\"\\<>,;:=@?%[](){}-09\u007f\u0080\u00ff";
  private static final String SECONDS = "fuzz.seconds";
  private static final String SUBCLASS = "fuzz.subclass";
  private static final String CORPUS = "corpus";

  private static FuzzCases underJazzer;

  @TempDir protected Path folder;

  /** Returns inputs that {@link #reads} takes. It is called first. */
  protected abstract List<byte[]> seeds() throws Exception;

  /** Returns whether the parser took the input or refused it. Anything else is to be thrown. */
  protected abstract boolean reads(byte[] input) throws Exception;

  /** Returns a request and a response with most of the spellings that SIP allows. */
  protected static List<byte[]> sipMessages() {
    String headers =
        """
        Via: SIP/2.0/UDP 192.0.2.4:5060;rport;branch=z9hG4bK1 , SIP / 2.0 / TLS [2001:db8::1];x="a,b"
        v: SIP/2.0/TCP proxy.example.com;received=192.0.2.9;branch=z9hG4bK2
        Route: <sip:edge.example.com;lr>, <sips:192.0.2.7:5061;transport=tcp;lr>
        Record-Route: <sip:token@edge.example.com;lr>
        Max-Forwards: 070
        f: "A \\"quoted\\" name" <sip:%61lice;x=1@example.com;user=phone>
         ;tag=a1
        To : tel:+1-555-0100
        i: call@192.0.2.4
        CSeq: 1 INVITE
        m: <sip:alice@192.0.2.4?subject=a>;expires=60
        c: application/sdp
        l: 5

        v=0
        """;
    return Stream.of("INVITE sip:bob@example.com;transport=udp SIP/2.0", "SIP/2.0 200 OK")
        .map(first -> (first + "\n" + headers).replace("\n", "\r\n").getBytes(UTF_8))
        .toList();
  }

  @Test
  void damagedInputIsReadOrRefused() throws Exception {
    List<byte[]> seeds = seeds();
    for (byte[] seed : seeds) {
      assertThat(reads(seed)).as(new String(seed, ISO_8859_1)).isTrue();
    }
    var random = new Random(3261);
    Set<Boolean> outcomes = new HashSet<>();
    for (int round = 0; round < ROUNDS; round++) {
      byte[] input = damaged(seeds.get(round % seeds.size()), random);
      try {
        outcomes.add(reads(input));
      } catch (Exception | AssertionError e) {
        throw new AssertionError("Failed on " + HexFormat.of().formatHex(input), e);
      }
    }
    assertThat(outcomes).containsOnly(true, false);
  }

  private static byte[] damaged(byte[] seed, Random random) {
    var text = new StringBuilder(new String(seed, ISO_8859_1));
    for (int left = random.nextInt(3); left >= 0 && text.length() > 0; left--) {
      int at = random.nextInt(text.length());
      int end = Math.min(text.length(), at + 1 + random.nextInt(16));
      switch (random.nextInt(4)) {
        case 0 -> text.setCharAt(at, (char) random.nextInt(256));
        case 1 -> text.insert(at, AWKWARD.charAt(random.nextInt(AWKWARD.length())));
        case 2 -> text.insert(at, text.substring(at, end));
        default -> text.delete(at, end);
      }
    }
    return text.toString().getBytes(ISO_8859_1);
  }

  /** The heap and the time-out make runaway allocation and a hang into findings. */
  @Test
  @EnabledIfSystemProperty(named = SECONDS, matches = "\\d+")
  void jazzerFindsNothing() throws Exception {
    Path work = Path.of("target", "fuzz", getClass().getSimpleName()).toAbsolutePath();
    Files.createDirectories(work.resolve(CORPUS));
    File log = work.resolve("log").toFile();
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:-OmitStackTraceInFastThrow",
                // Jazzer's check of Unsafe crashes in Netty's queues.
                "-Dio.netty.noUnsafe=true",
                "-D" + SUBCLASS + "=" + getClass().getName(),
                "--class-path=" + System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + FuzzCases.class.getName(),
                "--instrumentation_includes=dev.proxychain.**:gov.nist.**",
                "-max_total_time=" + Integer.getInteger(SECONDS),
                "-timeout=20",
                "-max_len=32768",
                CORPUS)
            .directory(work.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log)
            .start();

    assertThat(jazzer.waitFor()).as("Jazzer's status; see " + log).isZero();
  }

  /** Called by Jazzer, in its own JVM. */
  public static void fuzzerInitialize() throws Exception {
    var constructor = Class.forName(System.getProperty(SUBCLASS)).getDeclaredConstructor();
    constructor.setAccessible(true);
    underJazzer = (FuzzCases) constructor.newInstance();
    underJazzer.folder = Path.of("").toAbsolutePath();
    int number = 0;
    for (byte[] seed : underJazzer.seeds()) {
      Files.write(Path.of(CORPUS, "seed-" + number++), seed);
    }
  }

  /** Called by Jazzer for each input. */
  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    underJazzer.reads(input);
  }
}
