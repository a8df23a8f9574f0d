package dev.proxychain.internal.digest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.proxychain.internal.digest.Nonces.Nonce;
import dev.proxychain.testing.TextRequest;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LeasedDigestTest {
  private static final SecureRandom SECURE = new SecureRandom();
  private static final Lease FIRST = Lease.draw(1, 0, SECURE);
  private static final Lease SECOND = Lease.draw(2, 0, SECURE);
  private static final Ha1Set SECRETS = Ha1Set.fromPassword("alice", "example.com", "secret");

  @ParameterizedTest
  @EnumSource
  void equalsPlainDigestOverRandomInputs(DigestHash hash) {
    var random = new Random(4474);
    for (int n = 0; n < 1000; n++) {
      byte[] ha1 = hash.ha1(text(random), text(random), text(random));
      Lease lease = Lease.draw(n, 0, SECURE);
      String qop = List.of("auth", "auth-int", "").get(n % 3);
      var input =
          new DigestInput(
              hash,
              lease.prefixFor(hash) + text(random),
              text(random),
              qop,
              "%08x".formatted(n),
              text(random));
      var request = new TextRequest(TextRequest.of("INVITE", "alice", "one").text() + text(random));

      assertThat(input.leasedResponse(hash.begin(ha1, lease), request))
          .isEqualTo(input.response(ha1, request));
    }
  }

  @Test
  void statesHoldNoHa1AndDifferByLease() {
    LeaseStates states =
        LeaseStates.compute(SECRETS, List.of(FIRST, SECOND), Set.of(DigestHash.values()));
    String packed = HexFormat.of().formatHex(states.packed());

    for (Ha1Kind kind : Ha1Kind.values()) {
      assertThat(packed).doesNotContain(HexFormat.of().formatHex(SECRETS.get(kind), 0, 8));
      assertThat(states.state(SECOND, kind))
          .isEqualTo(kind.hash().begin(SECRETS.get(kind), SECOND))
          .isNotEqualTo(states.state(FIRST, kind));
    }
  }

  @Test
  void statesTellWhatWasAskedFromWhatExists() {
    Ha1Set migrated = Ha1Set.EMPTY.with(Ha1Kind.MD5, SECRETS.get(Ha1Kind.MD5));

    LeaseStates states =
        LeaseStates.compute(migrated, List.of(FIRST), Set.of(DigestHash.MD5, DigestHash.SHA_256));

    assertThat(states.covers(FIRST, DigestHash.SHA_256)).isTrue();
    assertThat(states.state(FIRST, Ha1Kind.SHA_256)).isNull();
    assertThat(states.covers(FIRST, DigestHash.SHA_512_256)).isFalse();
    assertThat(states.covers(SECOND, DigestHash.MD5)).isFalse();
  }

  @Test
  void truncatedStatesAreRefused() {
    byte[] packed = LeaseStates.compute(SECRETS, List.of(FIRST), Set.of(DigestHash.MD5)).packed();

    assertThat(LeaseStates.unpack(packed).covers(FIRST, DigestHash.MD5)).isTrue();
    for (int length = 1; length < packed.length; length++) {
      byte[] truncated = Arrays.copyOf(packed, length);
      assertThatIllegalArgumentException().isThrownBy(() -> LeaseStates.unpack(truncated));
    }
  }

  @Test
  void fullNonceTableNeverLetsAReplayIn() {
    var nonces = new Nonces(4, SECURE);
    InetAddress source = InetAddress.getLoopbackAddress();
    Nonce[] issued = new Nonce[12];
    for (int n = 0; n < issued.length; n++) {
      String text = FIRST.prefixFor(DigestHash.MD5) + nonces.newSuffix(FIRST, source, 0);
      issued[n] = nonces.recognise(text, DigestHash.MD5, FIRST, source, 0);
      assertThat(nonces.use(issued[n], 1)).isTrue();
    }

    assertThat(issued).noneMatch(nonce -> nonces.use(nonce, 1));
    assertThat(nonces.use(issued[7], 2)).isFalse();
    assertThat(nonces.use(issued[8], 2)).isTrue();
  }

  private static String text(Random random) {
    int[] codePoints = random.ints(random.nextInt(150), ' ', 0x250).toArray();
    return new String(codePoints, 0, codePoints.length);
  }
}
