package dev.proxychain;

import static dev.proxychain.Rig.HOP;
import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.proxyChallenge;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.testing.TextRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DigestClientTest {
  private static final String CHALLENGE =
      "Digest realm=\"example.com\", nonce=\"n1\", qop=\"auth-int, auth\"";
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
