package dev.proxychain;

import static dev.proxychain.Rig.ELSEWHERE;
import static dev.proxychain.Rig.HOP;
import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.challengesIn;
import static dev.proxychain.Rig.proxyChallenge;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.Answer;
import dev.proxychain.internal.chain.ChainCredential;
import dev.proxychain.internal.chain.HashChain;
import dev.proxychain.internal.chain.Hello;
import dev.proxychain.internal.chain.RequestBinding;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Weaknesses that docs/security.md admits, each shown to be real and to end where it says. */
class StatedWeaknessesTest {
  private final Rig rig = new Rig();

  @Test
  void copyOfMemoryAloneSpendsAnIndexWhileItIsMarkedLate() throws Exception {
    Grant grant = rig.issuer.grant(Query.fresh("alice", rig.issuer.cache().demand(), List.of()));
    rig.issuer.cache().load(grant);
    ClientAuthenticator alice = rig.primedAlice();
    signed(alice, rig.invite());
    signed(alice, rig.invite());
    TextRequest afterTwoLost = signed(alice, rig.invite());
    assertThat(status(rig.send(afterTwoLost))).isEqualTo(200);

    // The proxy's memory now has this answer's np and response, beside the credential.
    Answer kept =
        Answer.parse(AuthHeader.parse(afterTwoLost.headers("Proxy-Authorization").get(0)));
    assertThat(status(rig.send(forged(grant.chain(), kept, 1), ELSEWHERE))).isEqualTo(200);
    rig.clock.advance(Duration.ofSeconds(5));
    assertThat(status(rig.send(forged(grant.chain(), kept, 2), ELSEWHERE))).isEqualTo(407);
  }

  private TextRequest forged(ChainCredential copy, Answer kept, int above) throws Exception {
    TextRequest request = rig.invite();
    int index = kept.index() + above;
    Bytes16 nda = copy.terms().nda();
    var answer =
        new Answer(
            Hello.create("alice", TestIssuer.REALM, copy.helloKey(), nda),
            kept.np(),
            index,
            HashChain.walk(nda, kept.response(), kept.index() - 1, index - 1),
            Answer.hmacFor(copy.sessionKey(), kept.np(), index, RequestBinding.of(request)));
    return request.with("Proxy-Authorization", answer.encode());
  }

  @Test
  void stolenDigestStateOutlivesARevocationThatKeepsThePassword() {
    byte[] stolen = statesAfterRevocation();

    rig.issuer.user("alice", PASSWORD, "tel:+12025550142");
    assertThat(statesAfterRevocation()).isNotEmpty().isEqualTo(stolen);
    rig.issuer.user("alice", "another password");
    assertThat(statesAfterRevocation()).isNotEqualTo(stolen);
  }

  private byte[] statesAfterRevocation() {
    rig.issuer.cache().revoke("alice");
    return rig.issuer.cache().fetch("alice").join().states().packed();
  }

  @Test
  void authIntCanBeStrippedFromAChallengeUnlessItIsOfferedAlone() {
    assertThat(bodyAlteredAfterDowngrade(DigestQop.AUTH_INT, DigestQop.AUTH)).isEqualTo(200);
    assertThat(bodyAlteredAfterDowngrade(DigestQop.AUTH_INT)).isEqualTo(407);
  }

  private static int bodyAlteredAfterDowngrade(DigestQop... offered) {
    var rig = new Rig(builder -> builder.digestQop(offered));
    ClientExchange phone = rig.phone("alice", PASSWORD).begin(HOP);
    String challenge = challengesIn(rig.send(signed(phone, rig.invite()))).get(0).value();
    String stripped = challenge.replaceFirst("qop=\"[^\"]*\"", "qop=\"auth\"");
    assertThat(phone.onChallenge(proxyChallenge(stripped))).isEqualTo(ChallengeOutcome.RETRY);
    return status(rig.send(new TextRequest(signed(phone, rig.invite()).text() + "altered")));
  }

  @Test
  void challengeToAReplayMakesTheUserAgentSendItsRequestAgain() {
    ClientExchange exchange = rig.primedAlice().begin(HOP);
    TextRequest invite = rig.invite();
    TextRequest first = signed(exchange, invite);
    assertThat(status(rig.send(first))).isEqualTo(200);

    assertThat(exchange.onChallenge(challengesIn(rig.send(first, ELSEWHERE))))
        .isEqualTo(ChallengeOutcome.RETRY);

    assertThat(status(rig.send(signed(exchange, invite.replace("CSeq: 1", "CSeq: 2")))))
        .isEqualTo(200);
  }

  @Test
  void retransmissionOutlivesAChangeOfPasswordBy32Seconds() {
    TextRequest request = signed(rig.primedAlice(), rig.invite());
    assertThat(status(rig.send(request))).isEqualTo(200);
    rig.issuer.user("alice", "another password");
    rig.issuer.cache().revoke("alice");

    assertThat(status(rig.send(request))).isEqualTo(200);
    rig.clock.advance(Duration.ofSeconds(33));
    assertThat(status(rig.send(request))).isEqualTo(403);
  }
}
