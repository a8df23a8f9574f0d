package dev.proxychain;

import static dev.proxychain.Rig.HOME;
import static dev.proxychain.Rig.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RefusalTest {
  private final List<Refusal> refusals = new ArrayList<>();
  private final Rig rig =
      new Rig(
          builder ->
              builder.listener(
                  new AuthenticationListener() {
                    @Override
                    public void onRefusal(RequestView request, Refusal refusal) {
                      refusals.add(refusal);
                    }
                  }));

  private static Refusal refusal(RefusalReason reason, String username) {
    return new Refusal(reason, HOME, "example.com", username);
  }

  @Test
  void onlyTheOperatorCanTellAnUnknownUserFromAWrongPassword() {
    Verdict wrong = rig.complete(rig.phone("alice", "guess"), rig.invite());
    Verdict unknown = rig.complete(rig.phone("nobody", "guess"), rig.invite("nobody"));

    assertThat(unknown).isSameAs(wrong);
    assertThat(refusals)
        .containsExactly(
            refusal(RefusalReason.WRONG_PASSWORD, "alice"),
            refusal(RefusalReason.UNKNOWN_USER, "nobody"));
  }

  @Test
  void theChallengesOfAGoodLoginAreNoRefusals() {
    assertThat(Rig.status(rig.complete(rig.phone("alice", PASSWORD), rig.invite()))).isEqualTo(200);
    assertThat(Rig.status(rig.complete(rig.alice().build(), rig.invite()))).isEqualTo(200);
    assertThat(refusals).isEmpty();
  }

  @Test
  void credentialsThatAreOfNoUseAreChallengedAgainAndReported() {
    TextRequest right = rig.answered(rig.phone("alice", PASSWORD), rig.invite());

    assertThat(Rig.status(rig.send(right.replace("realm=\"example.com", "realm=\"asterisk"))))
        .isEqualTo(407);
    assertThat(Rig.status(rig.send(right.replace("=MD5", "=SHA-256")))).isEqualTo(407);
    assertThat(refusals)
        .containsExactly(
            refusal(RefusalReason.WRONG_REALM, "alice"),
            refusal(RefusalReason.SCHEME_NOT_OFFERED, "alice"));
  }

  @Test
  void eachOtherRefusalHasItsReason() {
    ClientAuthenticator alice = rig.phone("alice", PASSWORD);
    rig.complete(alice, rig.invite("bob"));
    rig.send(
        rig.answered(alice, rig.invite())
            .replace("uri=\"sip:bob@example.com", "uri=\"sip:eve@example.net"));
    rig.send(rig.invite().replace("From:", "Form:"));
    rig.issuer.down(true);
    rig.complete(rig.phone("carol", PASSWORD), rig.invite("carol"));

    assertThat(refusals)
        .containsExactly(
            refusal(RefusalReason.ADDRESS_NOT_ALLOWED, "alice"),
            refusal(RefusalReason.DIGEST_URI_MISMATCH, "alice"),
            refusal(RefusalReason.MALFORMED, ""),
            refusal(RefusalReason.CREDENTIALS_UNAVAILABLE, "carol"));
  }

  @Test
  void aCallerIsToldOfItsOwnRequest() {
    List<RefusalReason> told = new ArrayList<>();
    Arrival arrival = Arrival.from(HOME).onRefusal(refusal -> told.add(refusal.reason()));
    for (int guess = 0; guess <= 10; guess++) {
      TextRequest request = rig.answered(rig.phone("alice", "guess"), rig.invite());
      rig.server.authenticate(request, arrival, Runnable::run).join();
    }

    assertThat(told.subList(0, 10)).containsOnly(RefusalReason.WRONG_PASSWORD);
    assertThat(told).hasSize(11).endsWith(RefusalReason.TOO_MANY_FAILURES);
  }
}
