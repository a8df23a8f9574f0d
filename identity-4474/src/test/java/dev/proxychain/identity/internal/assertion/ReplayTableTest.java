package dev.proxychain.identity.internal.assertion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.internal.sip.MalformedException;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTableTest {
  private static final int SIGNATURES = 500;

  /** Returns how many of the signatures, all of one second, the table takes for new. */
  private static int admitted(ReplayTable table) throws MalformedException {
    Party caller = Party.ofDomain("sip:alice@example.com");
    int admitted = 0;
    for (int n = 0; n < SIGNATURES; n++) {
      byte[] input = ("input " + n).getBytes(UTF_8);
      var assertion =
          new Assertion(
              IdentityAlgorithm.RSA_SHA1, "url", input, input, caller, 1000, null, "call");
      try {
        admitted += table.admit(assertion, null, 1_000_000) ? 1 : 0;
      } catch (Refusal e) {
        assertThat(e).hasMessageContaining("older than the replay table");
      }
    }
    return admitted;
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 256, 65_536})
  void takesAsManyAsFitAndNoneOfThemTwice(int capacity) throws MalformedException {
    var table = new ReplayTable(capacity, Duration.ofSeconds(32));

    assertThat(admitted(table)).isGreaterThan(Math.min(capacity, SIGNATURES) * 9 / 10);
    assertThat(admitted(table)).isZero();
  }
}
