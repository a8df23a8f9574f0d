package dev.proxychain;

import static dev.proxychain.Rig.HOP;
import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.proxyChallenge;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.testing.TextRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DigestClientTest {
  private static final String CHALLENGE =
      "Digest realm=\"example.com\", nonce=\"n1\", qop=\"auth-int, auth\"";
  private static final Header PROXY = new Header("Proxy-Authenticate", CHALLENGE);
  private static final Header REGISTRAR =
      new Header("WWW-Authenticate", CHALLENGE.replace("n1", "n2"));
  private static final String HA1 = md5("alice:example.com:" + PASSWORD);
  private static final String HA2 = md5("INVITE:sip:bob@example.com");

  private final Rig rig = new Rig();
  private final ClientAuthenticator alice =
      rig.alice().schemes(Scheme.DIGEST).digestFor("example.org", "guest", "welcome").build();

  @Test
  void laterRequestsReuseTheNonceWithARisingCount() {
    String first = answerTo(CHALLENGE + ", opaque=\"a\\\"b\"");
    String second = alice.begin(HOP).credentials(rig.invite()).get(0).value();

    assertThat(parameter(first, "opaque")).isEqualTo("a\"b");
    assertThat(parameter(first, "response")).isEqualTo(response(HA1, "00000001", first));
    assertThat(parameter(second, "response")).isEqualTo(response(HA1, "00000002", second));
    assertThat(second).contains("nc=00000002", "qop=auth,");
    assertThat(alice.begin("another hop").credentials(rig.invite())).isEmpty();
  }

  @Test
  void withoutQopTheNonceIsUsedOnce() {
    String answer = answerTo("Digest realm=\"example.com\", nonce=\"n1\"");

    assertThat(parameter(answer, "response")).isEqualTo(md5(HA1 + ":n1:" + HA2));
    assertThat(answer).doesNotContain("cnonce", "algorithm");
    assertThat(alice.begin(HOP).credentials(rig.invite())).isEmpty();
  }

  @Test
  void sessionAlgorithmBindsHa1ToBothNonces() {
    String answer = answerTo(CHALLENGE + ", algorithm=MD5-sess");

    String ha1 = md5(HA1 + ":n1:" + parameter(answer, "cnonce"));
    assertThat(parameter(answer, "response")).isEqualTo(response(ha1, "00000001", answer));
    assertThat(answer).contains("algorithm=MD5-sess");
  }

  @Test
  void topmostUsableChallengeWins() {
    String answer =
        answerTo(
            "Basic realm=\"example.com\"",
            CHALLENGE + ", algorithm=AKAv1-MD5",
            "Digest realm=\"example.com\", nonce=\"n1\", qop=\"auth-conf\"",
            CHALLENGE + ", algorithm=SHA-256",
            CHALLENGE);

    assertThat(parameter(answer, "algorithm")).isEqualTo("SHA-256");
  }

  @Test
  void userhashHidesTheName() {
    assertThat(parameter(answerTo(CHALLENGE + ", userhash=true"), "username"))
        .isEqualTo(md5("alice:example.com"));
  }

  @Test
  void secondChallengeMeansAWrongPasswordUnlessItIsStale() {
    ClientExchange exchange = alice.begin(HOP);
    List<ChallengeOutcome> outcomes = new ArrayList<>();
    for (String challenge : List.of(CHALLENGE, CHALLENGE + ", stale=TRUE", CHALLENGE)) {
      exchange.credentials(rig.invite());
      outcomes.add(exchange.onChallenge(proxyChallenge(challenge)));
    }

    assertThat(outcomes)
        .containsExactly(
            ChallengeOutcome.RETRY, ChallengeOutcome.RETRY, ChallengeOutcome.CREDENTIALS_REJECTED);
    assertThat(alice.begin(HOP).credentials(rig.invite())).isEmpty();
  }

  @Test
  void endlessStaleChallengesAreGivenUpOn() {
    ClientExchange exchange = alice.begin(HOP);

    assertThat(
            Stream.generate(() -> exchange.onChallenge(proxyChallenge(CHALLENGE + ", stale=true")))
                .limit(6))
        .endsWith(ChallengeOutcome.RETRY, ChallengeOutcome.GAVE_UP);
  }

  @Test
  void realmWithNoSecretIsNotAnswered() {
    assertThat(alice.begin(HOP).onChallenge(proxyChallenge(CHALLENGE.replace(".com", ".net"))))
        .isEqualTo(ChallengeOutcome.NO_USABLE_CHALLENGE);
  }

  @Test
  void retryForAServerFurtherOnCarriesAFreshProxychainAnswerToo() {
    ClientAuthenticator roaming = rig.alice().digestFor("example.org", "guest", "welcome").build();
    rig.complete(roaming, rig.invite());
    ClientExchange exchange = roaming.begin(HOP);
    rig.send(signed(exchange, rig.invite()));

    exchange.onChallenge(
        List.of(new Header("WWW-Authenticate", CHALLENGE.replace(".com", ".org"))));
    TextRequest retry = signed(exchange, rig.invite());

    assertThat(parameter(retry.headers("Authorization").get(0), "username")).isEqualTo("guest");
    assertThat(status(rig.send(retry))).isEqualTo(200);
    assertThat(signed(roaming, rig.invite()).headers("Authorization")).isEmpty();
  }

  @Test
  void aNonceThatIsChallengedWithAgainGoesOnCounting() {
    String first = answerTo(CHALLENGE);
    ClientExchange exchange = alice.begin(HOP);
    String second = exchange.credentials(rig.invite()).get(0).value();
    exchange.onChallenge(proxyChallenge(CHALLENGE));
    String third = exchange.credentials(rig.invite()).get(0).value();

    assertThat(List.of(first, second, third))
        .extracting(answer -> parameter(answer, "nc"))
        .containsExactly("00000001", "00000002", "00000003");
    assertThat(parameter(third, "response")).isEqualTo(response(HA1, "00000003", third));
  }

  @Test
  void aRepeatedNonceIsCountedAcrossRequestsThatWaitForTheirChallenge() {
    ClientAuthenticator phone = rig.phone("alice", PASSWORD);
    List<String> counts = new ArrayList<>();
    for (String hop : List.of(HOP, HOP, "another hop")) {
      ClientExchange exchange = phone.begin(hop);
      exchange.onChallenge(proxyChallenge(CHALLENGE));
      counts.add(parameter(signed(exchange, rig.invite()), "nc"));
    }

    assertThat(counts).containsExactly("00000001", "00000002", "00000003");
  }

  @Test
  void aProxyAndThenARegistrarOfOneRealmAreBothAnswered() {
    TextRequest register = TextRequest.of("REGISTER", "alice", "r1");
    ClientExchange exchange = alice.begin(HOP);

    assertThat(outcomes(exchange, register, PROXY, REGISTRAR)).containsOnly(ChallengeOutcome.RETRY);

    for (TextRequest next : List.of(signed(exchange, register), signed(alice, register))) {
      assertThat(parameter(next, "nonce")).isEqualTo("n1");
      assertThat(parameter(next.headers("Authorization").get(0), "nonce")).isEqualTo("n2");
    }
  }

  @Test
  void bothChallengesOfOneResponseAreAnswered() {
    ClientExchange exchange = alice.begin(HOP);
    exchange.onChallenge(List.of(PROXY, REGISTRAR));

    assertThat(exchange.credentials(rig.invite()))
        .extracting(Header::name)
        .containsExactly("Proxy-Authorization", "Authorization");
  }

  @Test
  void aProxyThatWasPassedMayAskAgainButARegistrarThatRepeatsItselfRejects() {
    assertThat(outcomes(alice.begin(HOP), rig.invite(), PROXY, REGISTRAR, PROXY, REGISTRAR))
        .containsExactly(
            ChallengeOutcome.RETRY,
            ChallengeOutcome.RETRY,
            ChallengeOutcome.RETRY,
            ChallengeOutcome.CREDENTIALS_REJECTED);
  }

  @Test
  void anAccountForAnyRealmTakesItFromTheChallenge() {
    ClientAuthenticator byPassword =
        ClientAuthenticator.forAnyRealm("alice").password(PASSWORD).build();
    ClientAuthenticator byHa1 =
        ClientAuthenticator.forAnyRealm("alice").ha1(DigestAlgorithm.MD5, HA1).build();

    for (ClientAuthenticator account : List.of(byPassword, byHa1)) {
      assertThat(status(rig.complete(account, rig.invite()))).isEqualTo(200);
      assertThat(status(rig.send(signed(account, rig.invite())))).isEqualTo(200);
    }
  }

  @Test
  void anAccountForAnyRealmAnswersNoStrangerAndBlamesNoNetwork() {
    ClientAuthenticator trunk = ClientAuthenticator.forAnyRealm("alice").password("x").build();

    assertThat(trunk.beginElsewhere().onChallenge(List.of(PROXY)))
        .isEqualTo(ChallengeOutcome.NO_USABLE_CHALLENGE);
    assertThat(trunk.begin(HOP).onChallenge(proxyChallenge("PC v=2, realm=example.com")))
        .isEqualTo(ChallengeOutcome.NO_USABLE_CHALLENGE);
    assertThat(outcomes(trunk.begin(HOP), rig.invite(), PROXY, PROXY))
        .endsWith(ChallengeOutcome.CREDENTIALS_REJECTED);
  }

  @Test
  void aServerThatNamesANewRealmEachTimeIsGivenUpOn() {
    ClientExchange exchange =
        ClientAuthenticator.forAnyRealm("alice").password("x").build().begin(HOP);

    assertThat(
            IntStream.range(0, 9)
                .mapToObj(n -> proxyChallenge(CHALLENGE.replace(".com", "." + n)))
                .map(exchange::onChallenge))
        .endsWith(ChallengeOutcome.RETRY, ChallengeOutcome.GAVE_UP);
  }

  @Test
  void anHa1AnswersOnlyItsOwnAlgorithmAndThatOfMd5ServesProxychain() {
    var account = ClientAuthenticator.builder("alice", "example.com").ha1(DigestAlgorithm.MD5, HA1);
    Verdict chained = rig.complete(account.clock(rig.clock).build(), rig.invite());
    ClientExchange exchange = account.schemes(Scheme.DIGEST).build().begin(HOP);
    exchange.onChallenge(proxyChallenge(CHALLENGE + ", algorithm=SHA-256", CHALLENGE));

    assertThat(((Verdict.Accepted) chained).user().scheme()).isEqualTo(Scheme.PROXYCHAIN);
    String answer = exchange.credentials(rig.invite()).get(0).value();
    assertThat(parameter(answer, "response")).isEqualTo(response(HA1, "00000001", answer));
  }

  @Test
  void secretsThatCannotServeTheSchemesAreRefusedWhenBuilding() {
    assertThatIllegalStateException()
        .isThrownBy(
            ClientAuthenticator.forAnyRealm("a").password("x").schemes(Scheme.PROXYCHAIN)::build)
        .withMessageContaining("needs the realm");
    assertThatIllegalStateException()
        .isThrownBy(
            ClientAuthenticator.builder("a", "r").ha1(DigestAlgorithm.SHA_256, HA1 + HA1)::build)
        .withMessageContaining("HA1 of MD5");
    assertThatIllegalStateException()
        .isThrownBy(rig.alice().ha1(DigestAlgorithm.MD5, HA1)::build)
        .withMessageContaining("either");
  }

  private static List<ChallengeOutcome> outcomes(
      ClientExchange exchange, TextRequest request, Header... challenges) {
    List<ChallengeOutcome> outcomes = new ArrayList<>();
    for (Header challenge : challenges) {
      exchange.credentials(request);
      outcomes.add(exchange.onChallenge(List.of(challenge)));
    }
    return outcomes;
  }

  private String answerTo(String... challenges) {
    ClientExchange exchange = alice.begin(HOP);
    assertThat(exchange.credentials(rig.invite())).isEmpty();
    assertThat(exchange.onChallenge(proxyChallenge(challenges))).isEqualTo(ChallengeOutcome.RETRY);
    List<Header> headers = exchange.credentials(rig.invite());
    assertThat(headers).extracting(Header::name).containsExactly("Proxy-Authorization");
    return headers.get(0).value();
  }

  private static String response(String ha1, String count, String answer) {
    return md5(String.join(":", ha1, "n1", count, parameter(answer, "cnonce"), "auth", HA2));
  }

  private static String md5(String text) {
    return DigestHash.MD5.hex(text);
  }
}
