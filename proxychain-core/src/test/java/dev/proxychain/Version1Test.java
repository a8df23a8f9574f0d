package dev.proxychain;

import static dev.proxychain.Rig.ELSEWHERE;
import static dev.proxychain.Rig.HOP;
import static dev.proxychain.Rig.challengesIn;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class Version1Test {
  private final Rig rig = new Rig(builder -> builder.schemes(Scheme.PROXYCHAIN_V1_MD5));
  private final ClientAuthenticator alice = rig.alice().schemes(Scheme.PROXYCHAIN_V1_MD5).build();

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN_V1_MD5", "PROXYCHAIN_V1_SHA_1"})
  void credentialIsReplacedAtIndexOne(Scheme scheme) {
    var server = new Rig(builder -> builder.schemes(scheme));
    server.issuer.chainLength(4);
    ClientAuthenticator client = server.alice().schemes(scheme).build();
    List<String> indexes = new ArrayList<>();

    for (int n = 0; n < 5; n++) {
      TextRequest request = server.answered(client, server.invite());
      indexes.add(parameter(request, "i"));
      assertThat(((Verdict.Accepted) server.send(request)).user().scheme()).isEqualTo(scheme);
    }

    assertThat(indexes).containsExactly("4", "3", "2", "4", "3");
    assertThat(server.issuer.fetches()).isEqualTo(2);
  }

  @Test
  void isOffByDefault() {
    assertThat(challengesIn(new Rig().send(signed(alice, rig.invite()))).get(0).value())
        .startsWith("Digest ");
  }

  @Test
  void wrongResponseIsForbiddenAndMovesNothing() {
    TextRequest request = rig.answered(alice, rig.invite());

    assertThat(status(rig.send(request.replace(parameter(request, "response"), "0".repeat(32)))))
        .isEqualTo(403);
    assertThat(status(rig.send(request))).isEqualTo(200);
  }

  @Test
  void usedAnswerIsChallengedOnlyIfItHasANap() {
    TextRequest request = rig.answered(alice, rig.invite());
    rig.send(request);

    assertThat(status(rig.send(request, ELSEWHERE))).isEqualTo(407);
    assertThat(status(rig.send(request.replace("nap=", "x="), ELSEWHERE))).isEqualTo(403);
  }

  @Test
  void userAgentWithAnotherPasswordOrHashRejectsTheChallenge() {
    for (ClientAuthenticator.Builder other :
        List.of(
            rig.user("alice", "guess").schemes(Scheme.PROXYCHAIN_V1_MD5),
            rig.alice().schemes(Scheme.PROXYCHAIN_V1_SHA_1))) {
      ClientExchange exchange = other.build().begin(HOP);
      assertThat(exchange.onChallenge(challengesIn(rig.send(signed(exchange, rig.invite())))))
          .isEqualTo(ChallengeOutcome.NETWORK_NOT_AUTHENTICATED);
    }
  }
}
