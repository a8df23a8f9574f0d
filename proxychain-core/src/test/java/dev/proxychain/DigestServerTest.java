package dev.proxychain;

import static dev.proxychain.Rig.HOME;
import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.challengesIn;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.bytes.Hashes;
import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.testing.TextRequest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The answers here are computed from the RFC's formulas, not by the library's own client. */
class DigestServerTest {
  private final Rig rig = new Rig(builder -> builder.domains(List.of("192.0.2.10")));

  /** A phone's view of one challenge. */
  private static final class Phone {
    final String nonce;
    Hashes hash = Hashes.MD5;
    String algorithm = "MD5";
    String name = "alice";
    String password = PASSWORD;
    String uri = "sip:bob@example.com";
    String qop = "auth";

    Phone(Verdict challenge) {
      this.nonce = parameter(challenge, "nonce");
    }

    String header(TextRequest request, int count) {
      String nc = "%08x".formatted(count);
      String a2 =
          request.method()
              + ":"
              + uri
              + (qop.equals("auth-int") ? ":" + hex(new String(request.body(), UTF_8)) : "");
      String middle = qop.isEmpty() ? "" : nc + ":0a4f113b:" + qop + ":";
      String response =
          hex(hex(name + ":example.com:" + password) + ":" + nonce + ":" + middle + hex(a2));
      return "Digest username=\"%s\", realm=\"example.com\", nonce=\"%s\", uri=\"%s\", response=\"%s\", algorithm=%s"
              .formatted(name, nonce, uri, response, algorithm)
          + (qop.isEmpty() ? "" : ", qop=" + qop + ", nc=" + nc + ", cnonce=\"0a4f113b\"");
    }

    TextRequest answer(TextRequest request, int count) {
      return request.with("Proxy-Authorization", header(request, count));
    }

    private String hex(String text) {
      return HexFormat.of().formatHex(hash.hash(text.getBytes(UTF_8)));
    }
  }

  @ParameterizedTest
  @CsvSource({"MD5, MD5, 63", "SHA_256, SHA_256, 95", "SHA_512_256, SHA_512_256, 95"})
  void everyAlgorithmQopAndNameIsAccepted(DigestAlgorithm algorithm, Hashes hash, int nonceLength) {
    var server = new Rig(builder -> builder.digestAlgorithms(algorithm));
    for (String qop : List.of("auth", "auth-int", "")) {
      for (String name : List.of("alice", "alice@example.com")) {
        TextRequest request = new TextRequest(server.invite().text() + "v=0\r\n");
        var phone = new Phone(server.send(request));
        phone.hash = hash;
        phone.algorithm = algorithm.token();
        phone.qop = qop;
        phone.name = name;

        assertThat(phone.nonce).hasSize(nonceLength).matches("[A-Za-z0-9]+");
        String password = phone.password;
        phone.password = "guess";
        assertThat(status(server.send(phone.answer(request, 1)))).isEqualTo(403);
        phone.password = password;
        assertThat(((Verdict.Accepted) server.send(phone.answer(request, 2))).user().username())
            .isEqualTo("alice");
      }
    }
  }

  @Test
  void challengesAreInTheOperatorsOrderAndNeedNoFetch() {
    var server =
        new Rig(builder -> builder.digestAlgorithms(DigestAlgorithm.SHA_256, DigestAlgorithm.MD5));

    assertThat(challengesIn(server.send(server.invite())))
        .map(header -> parameter(header.value(), "algorithm"))
        .containsExactly("SHA-256", "MD5");
    assertThat(server.issuer.fetches()).isZero();
  }

  @Test
  void answerUnderAnAlgorithmThatWasNotOfferedIsChallengedAgain() {
    var server = new Rig(builder -> builder.digestAlgorithms(DigestAlgorithm.SHA_256));

    assertThat(status(server.send(new Phone(server.send(rig.invite())).answer(rig.invite(), 1))))
        .isEqualTo(407);
  }

  @Test
  void authIntCoversTheBodyAndCanBeDemanded() {
    var strict = new Rig(builder -> builder.digestQop(DigestQop.AUTH_INT));
    var phone = new Phone(strict.send(rig.invite()));
    assertThat(status(strict.send(phone.answer(rig.invite(), 1)))).isEqualTo(407);
    phone.qop = "";
    assertThat(status(strict.send(phone.answer(rig.invite(), 1)))).isEqualTo(407);

    phone.qop = "auth-int";
    TextRequest answer = phone.answer(rig.invite(), 1);
    assertThat(status(strict.send(new TextRequest(answer.text() + "altered")))).isEqualTo(403);
    assertThat(status(strict.send(answer))).isEqualTo(200);
  }

  @Test
  void eachCountIsAcceptedOnceInAnyOrderAndReuseIsNoFailedLogin() {
    Phone phone = challenged();

    assertThat(
            IntStream.of(1, 3, 2, 2, 3, 1, 30, 15, 14, 30, 0x10000)
                .map(count -> status(rig.send(phone.answer(rig.invite(), count)))))
        .containsExactly(200, 200, 200, 407, 407, 407, 200, 200, 407, 407, 407);
    assertThat(parameter(rig.send(phone.answer(rig.invite(), 30)), "stale")).isEqualTo("true");
    assertThat(rig.failedLogins).isEmpty();
  }

  @Test
  void nonceWithoutQopIsAcceptedOnceButItsDatagramMayBeRetransmitted() {
    Phone phone = challenged();
    phone.qop = "";
    rig.clock.advance(Duration.ofSeconds(299));
    TextRequest answer = phone.answer(rig.invite(), 0);

    assertThat(status(rig.send(answer))).isEqualTo(200);
    assertThat(parameter(rig.send(phone.answer(rig.invite(), 0)), "stale")).isEqualTo("true");
    rig.clock.advance(Duration.ofSeconds(2));
    assertThat(((Verdict.Accepted) rig.send(answer)).retransmission()).isTrue();
  }

  @Test
  void oldForgedAndPreRestartNoncesAreStaleAndCauseNoFetch() {
    Phone phone = challenged();
    TextRequest answer = phone.answer(rig.invite(), 1);
    Authenticator restarted =
        Authenticator.builder().credentials(rig.issuer).clock(rig.clock).build();
    List<Verdict> verdicts = new ArrayList<>();

    verdicts.add(restarted.authenticate(answer, Arrival.from(HOME), Runnable::run).join());
    verdicts.add(
        rig.send(answer.replace(phone.nonce, phone.nonce.substring(0, 47) + "0".repeat(16))));
    verdicts.add(rig.send(answer.replace(phone.nonce, phone.nonce.substring(0, 62) + "z")));
    verdicts.add(rig.send(answer.replace(phone.nonce, "short")));
    rig.clock.advance(Duration.ofSeconds(301));
    verdicts.add(rig.send(answer));
    rig.clock.advance(Duration.ofHours(-1));
    verdicts.add(rig.send(answer));

    assertThat(verdicts).map(verdict -> parameter(verdict, "stale")).containsOnly("true");
    assertThat(rig.issuer.fetches()).isZero();
    assertThat(rig.failedLogins).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "sip:bob@example.com, SIP:%62ob@Example.COM:5060;transport=udp, 200",
    "sip:bob@example.com, sip:bob@192.0.2.10, 200",
    "sip:bob@example.com, sip:192.0.2.10:5060, 200",
    "sip:bob@example.org, sip:example.com, 200",
    "sip:bob@example.org, sip:bob@example.org:5060, 200",
    "sip:bob@example.com, sip:carol@example.com, 403",
    "sip:bob@example.org, sip:bob@example.com, 403",
    "sip:bob@example.org:5070, sip:bob@example.org, 403",
    "sip:bob@example.com;maddr=203.0.113.9, sip:bob@example.com, 403",
    "sip:bob@example.org, sip:example.org, 403",
    "sip:bob@example.com, /index.html, 400"
  })
  void uriMayDifferFromTheRequestUriButNotNameAnotherTarget(
      String requestUri, String uri, int status) {
    Phone phone = challenged();
    phone.uri = uri;
    TextRequest request =
        rig.invite().replace("INVITE sip:bob@example.com", "INVITE " + requestUri);

    assertThat(status(rig.send(phone.answer(request, 1)))).isEqualTo(status);
  }

  static Stream<UnaryOperator<String>> habits() {
    return Stream.of(
        header -> header.replace("Digest username", "DIGEST\r\n UserName"),
        header -> header.replace(", ", ",").replace("\"", ""),
        header -> header.replace(", ", " ,\r\n\t").replace("=", " = "),
        header ->
            header
                .replace("=MD5", "=\"md5\"")
                .replace("=auth", "=\"auth\"")
                .replace("=00000001", "=\"00000001\""),
        header -> header.replace(", algorithm=MD5", "") + ", opaque=\"\",",
        header ->
            header.replace(
                parameter(header, "response"),
                parameter(header, "response").toUpperCase(Locale.ROOT)));
  }

  @ParameterizedTest
  @MethodSource("habits")
  void headerIsReadAsPhonesWriteIt(UnaryOperator<String> habit) {
    TextRequest request = rig.invite();

    assertThat(
            status(
                rig.send(
                    request.with("Authorization", habit.apply(challenged().header(request, 1))))))
        .isEqualTo(200);
  }

  @Test
  void ourNewestAnswerIsFoundAmongOldOnesAndOtherRealms() {
    Phone old = challenged();
    old.password = "guess";
    Phone fresh = challenged();
    TextRequest request =
        old.answer(rig.invite(), 1)
            .with(
                "Proxy-Authorization",
                "Digest username=\"x\", realm=\"example.org\", nonce=\"n\", response=\"r\"")
            .with("Authorization", "Bearer a.b.c");

    assertThat(status(rig.send(old.answer(fresh.answer(request, 1), 2)))).isEqualTo(200);
  }

  @Test
  void retransmissionProvesOnlyTheUserWhoWasChecked() {
    rig.issuer.user("mallory", PASSWORD);
    Phone mallory = challenged();
    mallory.name = "mallory";
    TextRequest asAlice = rig.invite("alice");
    String own = mallory.header(asAlice, 1);
    String bogus = own.replace("mallory", "alice").replace(mallory.nonce, "made-up");
    TextRequest both = asAlice.with("Proxy-Authorization", bogus).with("Proxy-Authorization", own);
    rig.clock.advance(Duration.ofSeconds(295));
    assertThat(rig.send(both)).isEqualTo(new Verdict.Refused(403, "Address Not Allowed"));

    // With Mallory's nonce too old as well, the header in Alice's name is the one that is read.
    rig.clock.advance(Duration.ofSeconds(7));

    assertThat(status(rig.send(both))).isEqualTo(407);
  }

  @Test
  void emptyOpeningResponseIsChallenged() {
    String opening =
        "Digest username=\"alice\", realm=\"example.com\", nonce=\"\", uri=\"sip:example.com\", response=\"\"";

    assertThat(status(rig.send(rig.invite().with("Authorization", opening)))).isEqualTo(407);
  }

  @Test
  void accountThatAllowsOnlyProxychainIsForbiddenAndGetsNoState() {
    rig.issuer.account(
        new AccountSecrets(
            "alice",
            9,
            AccountKey.fromPassword("alice", "example.com", PASSWORD),
            Ha1Set.EMPTY,
            Profile.PLAIN));

    assertThat(status(rig.send(challenged().answer(rig.invite(), 1)))).isEqualTo(403);
    assertThat(rig.issuer.cache().find("alice").states().packed()).isEmpty();
  }

  @Test
  void rotationKeepsOldNoncesAndFetchesNothingOnTheCallPath() {
    Lease old = rig.issuer.cache().leases().current();
    Lease next = Lease.draw(2, old.expiry() + 3600, new SecureRandom());
    rig.issuer.cache().useLeases(new Leases(old, List.of(old, next), List.of()));
    Phone before = challenged();
    rig.send(before.answer(rig.invite(), 1));

    rig.issuer.cache().useLeases(new Leases(next, List.of(next), List.of(old)));
    Phone after = challenged();

    assertThat(after.nonce).startsWith(next.prefixFor(DigestHash.MD5));
    assertThat(status(rig.send(before.answer(rig.invite(), 2)))).isEqualTo(200);
    assertThat(status(rig.send(after.answer(rig.invite(), 1)))).isEqualTo(200);
    assertThat(rig.issuer.fetches()).isEqualTo(1);
  }

  @Test
  void inAnOutageAPhoneIsSteeredToALeaseWhoseStateIsCached() {
    ClientAuthenticator phone = rig.phone("alice", PASSWORD);
    rig.complete(phone, rig.invite());
    Lease live = rig.issuer.cache().leases().current();
    Lease backup = Lease.draw(2, live.expiry(), new SecureRandom());
    rig.issuer.cache().useLeases(new Leases(backup, List.of(backup), List.of(live)));
    rig.issuer.down(true);

    assertThat(status(rig.complete(phone, rig.invite()))).isEqualTo(200);
  }

  @Test
  void expiredLeaseAdmitsNobody() {
    rig.clock.advance(Duration.ofHours(24).minusSeconds(1));
    Phone phone = challenged();
    rig.clock.advance(Duration.ofSeconds(1));

    assertThat(status(rig.send(phone.answer(rig.invite(), 1)))).isEqualTo(503);
    assertThat(status(rig.send(rig.invite()))).isEqualTo(503);
  }

  private Phone challenged() {
    return new Phone(rig.send(rig.invite()));
  }

  @Test
  void algorithmThatWasNotOfferedIsRefusedEvenIfItsStatesAreCached() {
    var strong = new Rig(server -> server.digestAlgorithms(DigestAlgorithm.SHA_256));
    Authenticator.builder().credentials(strong.issuer).build();
    ClientExchange exchange = strong.phone("alice", Rig.PASSWORD).begin(Rig.HOP);
    TextRequest invite = strong.invite();
    String offered = Rig.challengesIn(strong.send(invite)).get(0).value();
    exchange.onChallenge(Rig.proxyChallenge(offered.replace("SHA-256", "MD5")));

    TextRequest downgraded = Rig.signed(exchange, invite);

    assertThat(Rig.parameter(downgraded, "algorithm")).isEqualTo("MD5");
    assertThat(Rig.challengesIn(strong.send(downgraded)).get(0).value()).doesNotContain("stale");
  }
}
