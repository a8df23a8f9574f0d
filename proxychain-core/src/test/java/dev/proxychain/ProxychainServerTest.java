package dev.proxychain;

import static dev.proxychain.Rig.ELSEWHERE;
import static dev.proxychain.Rig.HOME;
import static dev.proxychain.Rig.HOP;
import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.challengesIn;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxychainServerTest {
  private final Rig rig = new Rig();

  @Test
  void firstRequestIsChallengedAndLaterOnesAreNot() {
    ClientAuthenticator alice = rig.alice().build();

    var first = (Verdict.Accepted) rig.send(rig.answered(alice, rig.invite()));

    assertThat(first.user().username()).isEqualTo("alice");
    assertThat(first.user().scheme()).isEqualTo(Scheme.PROXYCHAIN);
    assertThat(first.user().address()).contains("sip:alice@example.com");
    assertThat(status(rig.send(signed(alice, rig.invite())))).isEqualTo(200);
  }

  @Test
  void challengingMovesNothing() {
    for (int n = 0; n < 3; n++) {
      assertThat(counter()).isEqualTo(100);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "PROXY, REGISTER, 407, Proxy-Authenticate",
    "PROXY_AND_REGISTRAR, REGISTER, 401, WWW-Authenticate",
    "PROXY_AND_REGISTRAR, INVITE, 407, Proxy-Authenticate",
    "ENDPOINT, INVITE, 401, WWW-Authenticate"
  })
  void roleChoosesTheChallenge(Authenticator.Role role, String method, int code, String header) {
    var server = new Rig(builder -> builder.role(role));
    TextRequest request = TextRequest.of(method, "alice", "one");
    ClientExchange exchange = server.alice().build().begin(HOP);

    Verdict challenge = server.send(signed(exchange, request));
    exchange.onChallenge(challengesIn(challenge));
    TextRequest answer = signed(exchange, request);

    assertThat(status(challenge)).isEqualTo(code);
    assertThat(challengesIn(challenge)).extracting(Header::name).containsExactly(header);
    assertThat(answer.headers(code == 407 ? "Proxy-Authorization" : "Authorization")).hasSize(1);
    assertThat(status(server.send(answer))).isEqualTo(200);
  }

  @Test
  void requestWithoutPcNeverSeesAPcChallenge() {
    assertThat(challengesIn(rig.send(rig.invite())))
        .allMatch(header -> header.value().startsWith("Digest "));
    assertThat(status(new Rig(b -> b.schemes(Scheme.PROXYCHAIN)).send(rig.invite())))
        .isEqualTo(403);
  }

  @Test
  void wrongSecretUnknownUserAndForbiddenSchemeLookAlike() {
    Ha1Set ha1 = Ha1Set.fromPassword("phone", TestIssuer.REALM, PASSWORD);
    rig.issuer.account(new AccountSecrets("phone", 7, null, ha1, Profile.PLAIN));

    assertThat(
            List.of(
                rig.user("alice", "guess"),
                rig.user("nobody", PASSWORD),
                rig.user("phone", PASSWORD)))
        .map(user -> rig.send(signed(user.build(), rig.invite())))
        .containsOnly(new Verdict.Refused(403, "Forbidden"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"response", "hmac"})
  void wrongValueInAnAnswerIsForbiddenAndMovesNothing(String name) {
    TextRequest request = signed(rig.primedAlice(), rig.invite());

    assertThat(status(rig.send(request.replace(parameter(request, name), "0".repeat(32)))))
        .isEqualTo(403);
    assertThat(counter()).isEqualTo(99);
    assertThat(status(rig.send(request))).isEqualTo(200);
  }

  static Stream<UnaryOperator<TextRequest>> malformations() {
    return Stream.of(
        r -> r.replace("i=\"99\"", "i=\"99\", I=\"99\""),
        r -> r.replace("i=\"99\"", "i=\"0\""),
        r -> r.replace("i=\"99\"", "i=\"65536\""),
        r -> r.replace("i=\"99\"", "i=\"-1\""),
        r -> r.replace("i=\"99\"", "i=\"" + "9".repeat(30) + "\""),
        r -> r.replace(" i=\"99\",", ""),
        r -> r.replace("i=\"99\",", "i=\"99\""),
        r -> r.replace("v=\"2\"", "v=\"3\""),
        r -> r.replace("nap=\"", "nap=\"00"),
        r -> r.replace(parameter(r, "np"), "zz".repeat(8)),
        r -> r.replace(parameter(r, "hmac") + "\"", parameter(r, "hmac")),
        r -> r.replace("username=\"alice\"", "username=\"\""),
        r -> r.replace("username=\"alice\"", "username=\"a\u0007\""),
        r -> r.replace("username=\"alice\"", "username=\"" + "a".repeat(256) + "\""),
        r -> r.replace("PC ", "PC pad=\"" + "x".repeat(AuthHeader.MAX_LENGTH) + "\", "),
        r -> r.with("Authorization", r.headers("Proxy-Authorization").get(0)),
        r -> r.with("f", "<sip:bob@example.com>;tag=2"),
        r -> r.with("To", "<sip:carol@example.com>"),
        r -> r.with("i", "other"),
        r -> r.with("CSeq", "2 INVITE"),
        r -> r.with("Expires", "1").with("Expires", "2"),
        r -> r.with("Expires", "soon"),
        r -> r.with("Refer-To", "<sip:a@example.com>, <sip:b@example.com>"),
        r -> r.replace(";tag=a1", ";tag=a1;tag=a2"));
  }

  @ParameterizedTest
  @MethodSource("malformations")
  void malformedRequestGets400AndMovesNothing(UnaryOperator<TextRequest> malform) {
    TextRequest request = signed(rig.primedAlice(), rig.invite());

    assertThat(status(rig.send(malform.apply(request)))).isEqualTo(400);
    assertThat(status(rig.send(request))).isEqualTo(200);
  }

  @Test
  void headerIsReadInAnyCaseOrderAndQuoting() {
    TextRequest request = signed(rig.primedAlice(), rig.invite());
    var value = new StringBuilder("pc\r\n future = \"a, b\"");
    for (String name : List.of("hmac", "response", "i", "np", "knock", "nap", "v")) {
      value.append((" ,\r\n\t" + name + " = " + parameter(request, name)).toUpperCase(Locale.ROOT));
    }
    value.append(",realm=example.com,UserName=\"\\alice\"");

    TextRequest rewritten =
        request.replace(request.headers("Proxy-Authorization").get(0), value.toString());

    assertThat(status(rig.send(rewritten))).isEqualTo(200);
  }

  @Test
  void onlyTheSameDatagramFromTheSameSourceIsARetransmission() {
    TextRequest request = signed(rig.primedAlice(), rig.invite());

    assertThat(((Verdict.Accepted) rig.send(request)).retransmission()).isFalse();
    rig.clock.advance(Duration.ofSeconds(32));
    assertThat(((Verdict.Accepted) rig.send(request)).retransmission()).isTrue();
    assertThat(status(rig.send(request, ELSEWHERE))).isEqualTo(407);
    assertThat(status(rig.send(request, new InetSocketAddress(HOME.getAddress(), 5061))))
        .isEqualTo(407);
    assertThat(status(rig.send(request.replace("z9hG4bK", "z9hG4bKx")))).isEqualTo(407);
    assertThat(status(rig.server.authenticate(request, Arrival.from(HOME), Runnable::run).join()))
        .isEqualTo(407);
    rig.clock.advance(Duration.ofMillis(1));
    assertThat(status(rig.send(request))).isEqualTo(407);
  }

  @Test
  void retransmissionOutlivesItsChain() {
    rig.issuer.chainLength(1);
    TextRequest last = rig.answered(rig.alice().build(), rig.invite());
    rig.send(last);

    assertThat(counter()).isEqualTo(8);
    assertThat(((Verdict.Accepted) rig.send(last)).retransmission()).isTrue();
  }

  @Test
  void skippedIndexIsAcceptedOnceWithinFourSeconds() {
    List<TextRequest> requests = requests(rig.primedAlice(), 3);
    assertThat(status(rig.send(requests.get(2)))).isEqualTo(200);

    rig.clock.advance(Duration.ofSeconds(4));
    assertThat(status(rig.send(requests.get(0)))).isEqualTo(200);
    assertThat(status(rig.send(requests.get(0), ELSEWHERE))).isEqualTo(407);
    assertThat(status(rig.send(requests.get(2), ELSEWHERE))).isEqualTo(407);
    rig.clock.advance(Duration.ofMillis(1));
    assertThat(status(rig.send(requests.get(1)))).isEqualTo(407);
  }

  @Test
  void lateIndexWithAWrongResponseIsForbiddenAndKeepsItsMark() {
    List<TextRequest> requests = requests(rig.primedAlice(), 2);
    TextRequest late = requests.get(0);
    rig.send(requests.get(1));

    assertThat(status(rig.send(late.replace(parameter(late, "response"), "1".repeat(32)))))
        .isEqualTo(403);
    assertThat(status(rig.send(late))).isEqualTo(200);
  }

  @Test
  void clockSetBackProlongsNeitherMarksNorRetransmissions() {
    List<TextRequest> requests = requests(rig.primedAlice(), 2);
    rig.send(requests.get(1));

    rig.clock.advance(Duration.ofHours(-1));

    assertThat(requests).map(request -> status(rig.send(request))).containsOnly(407);
  }

  @Test
  void windowReaches1024IndexesEitherWay() {
    rig.issuer.chainLength(5000);
    List<TextRequest> requests = requests(rig.primedAlice(), 1026);

    assertThat(status(rig.send(requests.get(1024)))).isEqualTo(407);
    assertThat(status(rig.send(requests.get(1023)))).isEqualTo(200);
    assertThat(status(rig.send(requests.get(1025)))).isEqualTo(200);
    // Indexes 1024 apart share a bit: the first has left the window, the second is marked.
    assertThat(status(rig.send(requests.get(0)))).isEqualTo(407);
    assertThat(status(rig.send(requests.get(1)))).isEqualTo(407);
    assertThat(status(rig.send(requests.get(2)))).isEqualTo(200);
    assertThat(status(rig.send(requests.get(1024)))).isEqualTo(200);
    assertThat(status(rig.send(requests.get(1025), ELSEWHERE))).isEqualTo(407);
  }

  @Test
  void requestCaughtInFlightDiesWithItsCredential() {
    TextRequest caught = signed(rig.primedAlice(), rig.invite());

    rig.clock.advance(Duration.ofHours(24));

    assertThat(parameter(rig.send(caught), "np")).isNotEqualTo(parameter(caught, "np"));
  }

  @Test
  void ownCredentialsAreToldFromOthers() {
    String ours = signed(rig.alice().build(), rig.invite()).headers("Proxy-Authorization").get(0);

    assertThat(List.of(ours, "digest realm=example.com", "PC username=\"a\", realm=\"east\""))
        .allMatch(rig.server::isOwnCredentials);
    assertThat(
            List.of(
                ours.replace("example.com", "example.org"),
                "Digest realm=\"other\"",
                "Bearer abc",
                "PCX realm=example.com"))
        .noneMatch(rig.server::isOwnCredentials);
  }

  private List<TextRequest> requests(ClientAuthenticator client, int count) {
    return Stream.generate(() -> signed(client, rig.invite())).limit(count).toList();
  }

  private int counter() {
    return Integer.parseInt(parameter(rig.send(signed(rig.alice().build(), rig.invite())), "i"));
  }
}
