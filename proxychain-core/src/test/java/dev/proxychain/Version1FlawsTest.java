package dev.proxychain;

import static dev.proxychain.Rig.ELSEWHERE;
import static dev.proxychain.Rig.HOP;
import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.challengesIn;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.proxyChallenge;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.ChainKeys;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.chain.Challenge;
import dev.proxychain.internal.chain.LiveChain;
import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each flaw of version 1, shown to be real there and absent from version 2. */
class Version1FlawsTest {
  private static final AccountKey KEY =
      AccountKey.fromPassword("alice", TestIssuer.REALM, PASSWORD);
  private static final Version1Hash MD5 = Version1Hash.MD5;
  private static final String NAP = "ab".repeat(16);

  private final Rig v1 = new Rig(builder -> builder.schemes(Scheme.PROXYCHAIN_V1_MD5));
  private final Rig v2 = new Rig();
  private final ClientAuthenticator oldAlice = v1.alice().schemes(Scheme.PROXYCHAIN_V1_MD5).build();

  @Test
  void namingAUserYieldsAMacUnderTheirKey() {
    TextRequest named = v1.invite().with("Proxy-Authorization", "PC username=alice, nap=" + NAP);
    assertThat(parameter(v1.send(named), "hmac")).hasSize(32);

    String hello =
        "PC v=2, username=alice, realm=example.com, nap=%s, knock=%s".formatted(NAP, NAP);
    assertThat(v2.send(v2.invite().with("Proxy-Authorization", hello)))
        .isEqualTo(new Verdict.Refused(403, "Forbidden"));
  }

  @Test
  void swappingTheNoncesMakesTheUserAgentHashTheSessionKey() throws Exception {
    ClientExchange old = oldAlice.begin(HOP);
    String challenge = challengesIn(v1.send(signed(old, v1.invite()))).get(0).value();
    String swapped = challenge.replace(parameter(challenge, "nda"), parameter(challenge, "ndp"));
    byte[] sessionKey =
        MD5.temporaryKey(KEY, AuthHeader.parse(challenge).bytes16("ndp"), TestIssuer.PROXY);
    assertThat(old.onChallenge(proxyChallenge(swapped))).isEqualTo(ChallengeOutcome.RETRY);
    assertThat(parameter(signed(old, v1.invite()), "response"))
        .isEqualTo(HexFormat.of().formatHex(MD5.iterate(sessionKey, 99)));

    ClientExchange current = v2.alice().build().begin(HOP);
    String genuine = challengesIn(v2.send(signed(current, v2.invite()))).get(0).value();
    assertThat(current.onChallenge(proxyChallenge(genuine.replace(parameter(genuine, "nda"), NAP))))
        .isEqualTo(ChallengeOutcome.NETWORK_NOT_AUTHENTICATED);
    var keys = new ChainKeys(KEY, "alice", TestIssuer.REALM);
    ChainTerms terms = Challenge.parse(AuthHeader.parse(genuine)).terms();
    assertThat(keys.root("east", terms)).isNotEqualTo(keys.sessionKey("east", terms));
  }

  @Test
  void version1NeverAnswersAtIndexOne() throws Exception {
    ClientExchange old = oldAlice.begin(HOP);
    Bytes16 nap = AuthHeader.parse(old.credentials(v1.invite()).get(0).value()).bytes16("nap");
    byte[] hmac = MD5.challengeHmac(MD5.temporaryKey(KEY, nap, "east"), nap, 1);
    String challenge =
        "PC realm=east, i=1, nda=%1$s, ndp=%1$s, hmac=%2$s"
            .formatted(nap.toHex(), HexFormat.of().formatHex(hmac));

    assertThat(old.onChallenge(proxyChallenge(challenge)))
        .isEqualTo(ChallengeOutcome.NETWORK_NOT_AUTHENTICATED);
  }

  static Stream<UnaryOperator<TextRequest>> alterations() {
    return Stream.of(
        r -> r.replace("INVITE", "MESSAGE"),
        r -> r.replace("<sip:alice@127.0.0.1:5070>", "<sip:mallory@203.0.113.9>"),
        r -> r.replace("5070>", "5070>;expires=0"),
        r -> r.with("m", "<sip:mallory@203.0.113.9>"),
        r -> r.replace("To: <sip:bob@", "To: <sip:carol@"),
        r -> r.replace("To: <sip:bob@example.com>", "To: <sip:bob@example.com>;tag=b"),
        r -> r.replace("From: <sip:alice@example.com>", "From: <sip:alice@example.com:5080>"),
        r -> r.replace("tag=a1", "tag=a2"),
        r -> r.replace("Call-ID: ", "Call-ID: x"),
        r -> r.replace("CSeq: 1", "CSeq: 2"),
        r -> r.with("Expires", "0"),
        r -> r.with("Refer-To", "<sip:mallory@example.com>"),
        r -> new TextRequest(r.text() + "c=IN IP4 203.0.113.9"));
  }

  @ParameterizedTest
  @MethodSource("alterations")
  void requestCaughtInFlightBecomesAnother(UnaryOperator<TextRequest> alter) {
    assertThat(status(v1.send(alter.apply(v1.answered(oldAlice, v1.invite()))))).isEqualTo(200);

    TextRequest caught = v2.answered(v2.alice().build(), v2.invite());
    assertThat(status(v2.send(alter.apply(caught)))).isEqualTo(403);
    assertThat(status(v2.send(caught))).isEqualTo(200);
  }

  @Test
  void bothVersionsCoverTheRequestUri() {
    assertThat(
            status(
                v1.send(
                    v1.answered(oldAlice, v1.invite())
                        .replace("INVITE sip:bob", "INVITE sip:eve"))))
        .isEqualTo(403);
    assertThat(
            status(
                v2.send(
                    signed(v2.primedAlice(), v2.invite())
                        .replace("INVITE sip:bob", "INVITE sip:eve"))))
        .isEqualTo(403);
  }

  @Test
  void challengeMacIsAValidAnswerMac() {
    // The name and this URI make 16 bytes, so they can be sent as a nap.
    String uri = "sip:bob@a.b";
    String nap = HexFormat.of().formatHex(("alice" + uri).getBytes(UTF_8));

    TextRequest caught = v1.answered(oldAlice, v1.invite());
    String oracle =
        parameter(
            v1.send(v1.invite().with("Proxy-Authorization", "PC username=alice, nap=" + nap)),
            "hmac");
    assertThat(status(v1.send(retargeted(caught, uri, oracle)))).isEqualTo(200);

    // Even an attacker who could knock with that nap gets a MAC that fits no answer.
    TextRequest current = v2.answered(v2.alice().build(), v2.invite());
    Bytes16 chosen = Bytes16.of(HexFormat.of().parseHex(nap));
    LiveChain chain = v2.issuer.cache().find("alice").chain(v2.clock.millis());
    String mac = chain.challenge(TestIssuer.REALM, TestIssuer.PROXY, chosen).hmac().toHex();
    assertThat(status(v2.send(retargeted(current, uri, mac)))).isEqualTo(403);
  }

  private static TextRequest retargeted(TextRequest request, String uri, String hmac) {
    return request
        .replace("INVITE sip:bob@example.com", "INVITE " + uri)
        .replace(parameter(request, "hmac"), hmac);
  }

  @Test
  void credentialLoadedTwiceAcceptsRecordedRequests() {
    assertThat(replayAfterReload(v1, oldAlice)).isEqualTo(200);
    assertThat(replayAfterReload(v2, v2.alice().build())).isEqualTo(407);
  }

  private static int replayAfterReload(Rig rig, ClientAuthenticator alice) {
    Grant backup = rig.issuer.grant(Query.fresh("alice", rig.issuer.cache().demand(), List.of()));
    rig.issuer.cache().load(backup);
    TextRequest recorded = rig.answered(alice, rig.invite());
    assertThat(status(rig.send(recorded))).isEqualTo(200);

    rig.issuer.cache().revokeAll();
    rig.issuer.cache().load(backup);
    return status(rig.send(recorded, ELSEWHERE));
  }

  @Test
  void twoRequestsInFlightCollide() {
    assertThat(twoInFlight(v1, oldAlice)).containsExactly(200, 407);
    assertThat(twoInFlight(v2, v2.alice().withoutPreemptiveAnswers().build()))
        .containsExactly(200, 200);
  }

  private static List<Integer> twoInFlight(Rig rig, ClientAuthenticator alice) {
    TextRequest first = rig.answered(alice, rig.invite());
    TextRequest second = rig.answered(alice, rig.invite());
    return List.of(status(rig.send(second)), status(rig.send(first)));
  }
}
