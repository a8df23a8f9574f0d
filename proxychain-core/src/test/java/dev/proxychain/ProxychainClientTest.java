package dev.proxychain;

import static dev.proxychain.Rig.HOP;
import static dev.proxychain.Rig.challengesIn;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.proxyChallenge;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.proxychain.internal.chain.LiveChain;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxychainClientTest {
  private final Rig rig = new Rig();

  @Test
  void challengeForAnotherRequestProvesNothing() {
    ClientAuthenticator alice = rig.alice().build();
    Verdict recorded = rig.send(signed(alice, rig.invite()));
    ClientExchange exchange = alice.begin(HOP);
    exchange.credentials(rig.invite());

    assertThat(exchange.onChallenge(challengesIn(recorded)).message())
        .isEqualTo("the network could not be authenticated");
  }

  @ParameterizedTest
  @CsvSource({
    "'proxy=\"east\"', 'proxy=\"west\"'",
    "'l=\"100\"', 'l=\"101\"'",
    "' i=\"100\"', ' i=\"1\"'",
    "' i=\"100\"', ' i=\"101\"'",
    "' i=\"100\"', ' i=\"0\"'",
    "'exp=\"1', 'exp=\"2'",
    "'realm=\"example.com\"', 'realm=\"example.org\"'",
    "'hmac=', 'other='"
  })
  void alteredChallengeProvesNothing(String original, String altered) {
    ClientExchange exchange = rig.alice().build().begin(HOP);
    String challenge = challengesIn(rig.send(signed(exchange, rig.invite()))).get(0).value();

    assertThat(exchange.onChallenge(proxyChallenge(challenge.replace(original, altered))))
        .isEqualTo(ChallengeOutcome.NETWORK_NOT_AUTHENTICATED);
  }

  @ParameterizedTest
  @CsvSource({"299, true, RETRY", "300, true, NETWORK_NOT_AUTHENTICATED", "9999999, false, RETRY"})
  void expiredChallengeIsRefusedAfterFiveMinutesOfSkew(
      int late, boolean checks, ChallengeOutcome outcome) {
    var ahead = new ManualClock(rig.clock.instant().plus(Duration.ofHours(24)).plusSeconds(late));
    ClientAuthenticator.Builder alice = rig.alice().clock(ahead);
    ClientExchange exchange = (checks ? alice : alice.withoutExpiryCheck()).build().begin(HOP);

    assertThat(exchange.onChallenge(challengesIn(rig.send(signed(exchange, rig.invite())))))
        .isEqualTo(outcome);
  }

  @Test
  void fallsBackToDigestOnlyWhenAllowed() {
    var digestOnly = new Rig(builder -> builder.schemes(Scheme.DIGEST));
    ClientExchange strict = digestOnly.alice().build().begin(HOP);
    ClientAuthenticator lenient =
        digestOnly.alice().schemes(Scheme.PROXYCHAIN, Scheme.DIGEST).build();

    assertThat(strict.onChallenge(challengesIn(digestOnly.send(signed(strict, rig.invite())))))
        .isEqualTo(ChallengeOutcome.NO_USABLE_CHALLENGE);
    assertThat(signed(strict, rig.invite()).text()).doesNotContain("Digest");
    assertThat(status(digestOnly.complete(lenient, rig.invite()))).isEqualTo(200);
  }

  @Test
  void digestFromANetworkThatHasProvedItselfIsADowngrade() {
    ClientExchange exchange = rig.primedAlice().begin(HOP);
    exchange.credentials(rig.invite());

    assertThat(exchange.onChallenge(proxyChallenge("Digest realm=\"example.com\", nonce=\"n\"")))
        .isEqualTo(ChallengeOutcome.NETWORK_NOT_AUTHENTICATED);
  }

  @Test
  void fallsBackToVersion1OnlyWhenAllowed() {
    var old = new Rig(builder -> builder.schemes(Scheme.PROXYCHAIN_V1_MD5));
    ClientExchange strict = old.alice().build().begin(HOP);
    String nap = parameter(signed(strict, rig.invite()), "nap");
    Verdict genuine =
        old.send(rig.invite().with("Proxy-Authorization", "PC username=alice, nap=" + nap));
    ClientAuthenticator lenient =
        old.alice().schemes(Scheme.PROXYCHAIN, Scheme.PROXYCHAIN_V1_MD5).build();

    assertThat(strict.onChallenge(challengesIn(genuine)))
        .isEqualTo(ChallengeOutcome.NETWORK_NOT_AUTHENTICATED);
    assertThat(status(old.complete(lenient, rig.invite()))).isEqualTo(200);
    assertThat(((Verdict.Accepted) rig.complete(lenient, rig.invite())).user().scheme())
        .isEqualTo(Scheme.PROXYCHAIN);
  }

  @Test
  void pcHeadersGoOnlyToTheOwnProxy() {
    ClientAuthenticator alice = rig.primedAlice();

    assertThat(alice.beginElsewhere().credentials(rig.invite())).isEmpty();
    assertThat(alice.begin(HOP).credentials(TextRequest.of("ACK", "alice", "one"))).isEmpty();
    assertThat(alice.begin(HOP).credentials(TextRequest.of("CANCEL", "alice", "one"))).isEmpty();
    assertThat(parameter(signed(alice.begin("registrar"), rig.invite()), "response")).isNull();
  }

  @Test
  void withoutPreemptiveAnswersEveryRequestStartsWithAHello() {
    ClientAuthenticator alice = rig.alice().withoutPreemptiveAnswers().build();
    rig.complete(alice, rig.invite());

    assertThat(status(rig.send(signed(alice, rig.invite())))).isEqualTo(407);
  }

  @Test
  void catchesUpAfterLosingMoreThanAWindow() {
    rig.issuer.chainLength(3000);
    ClientAuthenticator alice = rig.primedAlice();
    for (int lost = 0; lost < LiveChain.WINDOW; lost++) {
      signed(alice, rig.invite());
    }

    assertThat(parameter(rig.answered(alice, rig.invite()), "i")).isEqualTo("2999");
  }

  @Test
  void givesUpOnTheFifthRepeatedChallenge() {
    ClientExchange exchange = rig.alice().build().begin(HOP);
    List<ChallengeOutcome> outcomes = new ArrayList<>();
    for (int n = 0; n < 6; n++) {
      // Without its np the answer is never current, so the server repeats itself.
      TextRequest request = signed(exchange, rig.invite());
      TextRequest stale =
          n == 0 ? request : request.replace(parameter(request, "np"), "0".repeat(16));
      outcomes.add(exchange.onChallenge(challengesIn(rig.send(stale))));
    }

    assertThat(outcomes.subList(0, 5)).containsOnly(ChallengeOutcome.RETRY);
    assertThat(outcomes.get(5)).isEqualTo(ChallengeOutcome.GAVE_UP);
  }

  @Test
  void givesUpAfter32Seconds() {
    ClientExchange exchange = rig.alice().build().begin(HOP);
    Verdict challenge = rig.send(signed(exchange, rig.invite()));

    rig.clock.advance(Duration.ofSeconds(32));

    assertThat(exchange.onChallenge(challengesIn(challenge))).isEqualTo(ChallengeOutcome.GAVE_UP);
  }

  @Test
  void builderRejectsContradictions() {
    assertThatIllegalStateException().isThrownBy(ClientAuthenticator.builder("a", "b")::build);
    assertThatIllegalStateException().isThrownBy(rig.alice().key(AccountKey.generate())::build);
    assertThatIllegalStateException()
        .isThrownBy(
            ClientAuthenticator.builder("a", "b").key(AccountKey.generate()).schemes(Scheme.DIGEST)
                ::build);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ClientAuthenticator.builder("a\r\nVia: x", "b"));
  }
}
