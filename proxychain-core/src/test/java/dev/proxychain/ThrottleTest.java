package dev.proxychain;

import static dev.proxychain.Rig.ELSEWHERE;
import static dev.proxychain.Rig.HOME;
import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.credential.CredentialCache.Mode;
import dev.proxychain.testing.TextRequest;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ThrottleTest {
  private static final Verdict THROTTLED = new Verdict.Refused(403, "Too Many Failed Logins");
  private static final InetSocketAddress NEIGHBOUR = new InetSocketAddress(HOME.getAddress(), 6000);

  private final Rig rig = new Rig();

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  void guesserIsSlowedAndLearnsNothingMeanwhile(Scheme scheme) {
    for (int n = 0; n < 10; n++) {
      assertThat(login(scheme, "alice", "guess", ELSEWHERE))
          .isEqualTo(new Verdict.Refused(403, "Forbidden"));
    }

    assertThat(login(scheme, "alice", PASSWORD, ELSEWHERE)).isEqualTo(THROTTLED);
    assertThat(status(login(scheme, "alice", PASSWORD, HOME))).isEqualTo(200);
    rig.clock.advance(Duration.ofSeconds(10));
    assertThat(login(scheme, "alice", "guess", ELSEWHERE)).isNotEqualTo(THROTTLED);
    assertThat(login(scheme, "alice", "guess", ELSEWHERE)).isEqualTo(THROTTLED);
  }

  @Test
  void changingPortsOrAddressesWithinA64DoesNotHelp() {
    for (int n = 1; n <= 10; n++) {
      login(Scheme.DIGEST, "alice", "guess", new InetSocketAddress("2001:db8::" + n, n));
    }

    assertThat(
            login(
                Scheme.DIGEST,
                "alice@example.com",
                "guess",
                new InetSocketAddress("2001:db8::ff", 99)))
        .isEqualTo(THROTTLED);
    assertThat(
            status(
                login(Scheme.DIGEST, "alice", PASSWORD, new InetSocketAddress("2001:db8:1::1", 1))))
        .isEqualTo(200);
  }

  @Test
  void guessesThatWaitForOneFetchAreThrottledToo() {
    rig.issuer.hold();
    List<CompletableFuture<Verdict>> guesses =
        Stream.generate(
                () -> rig.sendAsync(signed(rig.user("alice", "guess").build(), rig.invite()), HOME))
            .limit(30)
            .toList();
    rig.issuer.release();

    assertThat(guesses).map(CompletableFuture::join).filteredOn(THROTTLED::equals).hasSize(20);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  void badPhoneBlocksNeitherItsOfficeNorTheRealUserThere(Scheme scheme) {
    rig.issuer.user("bob", PASSWORD);
    login(scheme, "alice", PASSWORD, HOME);
    for (int n = 0; n < 500; n++) {
      login(scheme, "alice", "guess", NEIGHBOUR);
    }

    assertThat(status(login(scheme, "bob", PASSWORD, NEIGHBOUR))).isEqualTo(200);
    assertThat(status(login(scheme, "alice", PASSWORD, HOME))).isEqualTo(200);
  }

  @Test
  void knocksUnderAForgedAddressStopNeitherDigestNorAnswers() {
    ClientAuthenticator alice = rig.primedAlice();
    for (int n = 0; n < 20; n++) {
      login(Scheme.PROXYCHAIN, "alice", "guess", HOME);
    }

    assertThat(status(rig.send(signed(alice, rig.invite())))).isEqualTo(200);
    assertThat(status(login(Scheme.DIGEST, "alice", PASSWORD, HOME))).isEqualTo(200);
    assertThat(rig.failedLogins).isEmpty();
  }

  @Test
  void onlyFetchesThatEndInAFailureCountAgainstASource() {
    for (int n = 0; n < 300; n++) {
      rig.issuer.user("u" + n, PASSWORD);
      assertThat(status(login(Scheme.DIGEST, "u" + n, PASSWORD, HOME))).isEqualTo(200);
    }
    List<Integer> scan =
        IntStream.range(0, 300)
            .mapToObj(n -> status(login(Scheme.DIGEST, "made-up" + n, "x", HOME)))
            .toList();

    assertThat(scan.subList(0, 200)).containsOnly(403);
    assertThat(scan.subList(200, 300)).containsOnly(503);
    assertThat(rig.issuer.fetches()).isEqualTo(500);
    assertThat(status(login(Scheme.DIGEST, "u1", PASSWORD, HOME))).isEqualTo(200);
    assertThat(status(login(Scheme.DIGEST, "alice", PASSWORD, ELSEWHERE))).isEqualTo(200);
  }

  @ParameterizedTest
  @EnumSource(names = {"ON_DEMAND", "EVERY_REQUEST"})
  void floodUnderAForgedAddressStopsOnlyHellosInDatagrams(Mode mode) {
    var flooded = new Rig(mode, builder -> builder);
    flooded.issuer.user("bob", PASSWORD);
    ClientAuthenticator alice = flooded.primedAlice();
    for (int n = 0; n < 300; n++) {
      String name = n < 20 ? "bob" : "made-up" + n;
      flooded.send(signed(flooded.user(name, "guess").build(), flooded.invite()));
    }
    TextRequest hello = signed(flooded.user("bob", PASSWORD).build(), flooded.invite("bob"));

    assertThat(flooded.send(hello)).isEqualTo(THROTTLED);
    assertThat(status(flooded.server.authenticate(hello, Arrival.from(HOME), Runnable::run).join()))
        .isEqualTo(407);
    assertThat(status(flooded.complete(flooded.phone("bob", PASSWORD), flooded.invite("bob"))))
        .isEqualTo(200);
    assertThat(status(flooded.send(signed(alice, flooded.invite())))).isEqualTo(200);
  }

  @Test
  void madeUpAnswersCannotDriveAStoreThatIsAskedOnEveryRequest() {
    var direct = new Rig(Mode.EVERY_REQUEST, builder -> builder);
    TextRequest answer = signed(direct.primedAlice(), direct.invite());
    TextRequest madeUp = answer.replace(Rig.parameter(answer, "hmac"), "0".repeat(32));
    int before = direct.issuer.fetches();

    for (int n = 0; n < 100; n++) {
      assertThat(status(direct.send(madeUp, ELSEWHERE))).isEqualTo(403);
    }

    assertThat(direct.issuer.fetches() - before).isEqualTo(10);
  }

  @Test
  void failureIsReportedOnlyFromTheAddressThatWasChallenged() {
    TextRequest wrong = rig.answered(rig.phone("a b from 203.0.113.1", "guess"), rig.invite());

    assertThat(parameter(rig.send(wrong, ELSEWHERE), "stale")).isEqualTo("true");
    assertThat(rig.failedLogins).isEmpty();
    rig.send(wrong, HOME);

    assertThat(rig.failedLogins)
        .map(FailedLogin::toString)
        .containsExactly(
            "Failed login from 192.0.2.1 port 5060 for user a%20b%20from%20203.0.113.1");
  }

  @Test
  void clockSetBackLocksNobodyOut() {
    login(Scheme.DIGEST, "alice", "guess", HOME);

    rig.clock.advance(Duration.ofHours(-1));

    assertThat(status(login(Scheme.DIGEST, "alice", PASSWORD, HOME))).isEqualTo(200);
  }

  private Verdict login(Scheme scheme, String username, String password, InetSocketAddress source) {
    String from = username.replace("@example.com", "");
    return rig.complete(
        rig.user(username, password).schemes(scheme).build(), rig.invite(from), source);
  }
}
