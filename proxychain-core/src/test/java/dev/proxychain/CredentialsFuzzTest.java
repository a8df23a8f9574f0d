package dev.proxychain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.FuzzCases;
import dev.proxychain.testing.TextRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The seeds are answers that have been spent, so nothing made from them may be accepted. */
class CredentialsFuzzTest extends FuzzCases {
  private final Rig rig =
      new Rig(
          server ->
              server
                  .schemes(Scheme.PROXYCHAIN, Scheme.PROXYCHAIN_V1_MD5, Scheme.DIGEST)
                  .digestAlgorithms(DigestAlgorithm.SHA_256, DigestAlgorithm.MD5)
                  .digestQop(DigestQop.AUTH, DigestQop.AUTH_INT)
                  // A throttled sender's credentials would go unchecked.
                  .failedLoginLimit(Integer.MAX_VALUE, Duration.ofMillis(1)));

  @Override
  protected List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (Scheme scheme : List.of(Scheme.PROXYCHAIN, Scheme.PROXYCHAIN_V1_MD5, Scheme.DIGEST)) {
      for (String method : List.of("INVITE", "REGISTER")) {
        Verdict verdict =
            Rig.complete(
                rig.alice().schemes(scheme).build(),
                TextRequest.of(method, "alice", "call-" + seeds.size()),
                request -> {
                  seeds.add(request.bytes());
                  return sendOnConnection(request);
                });
        assertThat(verdict).isInstanceOf(Verdict.Accepted.class);
      }
    }
    return seeds;
  }

  @Override
  protected boolean reads(byte[] input) {
    var request = new TextRequest(new String(input, UTF_8));
    if (!request.isFramed()) {
      return false;
    }
    Verdict verdict = sendOnConnection(request);
    rig.failedLogins.clear();

    assertThat(verdict).isInstanceOf(Verdict.Rejection.class);
    if (verdict instanceof Verdict.Unavailable unavailable && unavailable.cause() != null) {
      throw new AssertionError(unavailable.cause());
    }
    var rejection = (Verdict.Rejection) verdict;
    assertThat(rejection.reason() + rejection.headers()).doesNotContain("\r", "\n");
    return rejection.status() != 400;
  }

  // A repeated datagram would rightly be accepted, as a retransmission.
  private Verdict sendOnConnection(TextRequest request) {
    return rig.server.authenticate(request, Arrival.from(Rig.HOME), Runnable::run).join();
  }
}
