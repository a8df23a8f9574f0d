package dev.proxychain;

import static dev.proxychain.Rig.HOME;
import static dev.proxychain.Rig.HOP;
import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.credential.CredentialCache.Mode;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a server asks its issuer, and what it does while it waits or gets no reply. */
class FetchTest {
  private final Rig rig = new Rig();

  @Test
  void hundredRequestsOnOneChainCauseOneFetch() {
    ClientAuthenticator alice = rig.alice().build();
    for (int n = 0; n < 100; n++) {
      assertThat(status(rig.complete(alice, rig.invite()))).isEqualTo(200);
    }
    assertThat(rig.issuer.fetches()).isEqualTo(1);

    assertThat(status(rig.complete(alice, rig.invite()))).isEqualTo(200);
    assertThat(rig.issuer.fetches()).isEqualTo(2);
  }

  @Test
  void oneFetchServesEveryWaitingRequestOnTheCallersExecutor() {
    List<Runnable> resumed = new ArrayList<>();
    rig.issuer.hold();
    List<CompletableFuture<Verdict>> waiting =
        Stream.generate(() -> rig.server.authenticate(hello(), Arrival.from(HOME), resumed::add))
            .limit(50)
            .toList();

    rig.issuer.release();
    assertThat(waiting).noneMatch(CompletableFuture::isDone);
    resumed.forEach(Runnable::run);

    assertThat(waiting).map(verdict -> status(verdict.join())).containsOnly(407);
    assertThat(rig.issuer.fetches()).isEqualTo(1);
  }

  @Test
  void oneSourceGetsHalfOfThePlacesForWaitingRequests() {
    TextRequest hello = hello();
    rig.issuer.hold();
    for (int n = 0; n < Authenticator.MAX_WAITING / 2; n++) {
      assertThat(rig.sendAsync(hello, HOME)).isNotDone();
    }

    assertThat(status(rig.send(hello))).isEqualTo(503);
    assertThat(List.of("192.0.2.77", "192.0.2.78"))
        .as("two, since one may share its counter")
        .anyMatch(other -> !rig.sendAsync(hello, new InetSocketAddress(other, 5060)).isDone());
    rig.issuer.release();
    assertThat(status(rig.complete(rig.user("nobody", "x").build(), rig.invite()))).isEqualTo(403);
  }

  @Test
  void noCredentialToBeHadIs503WithRetryAfter() {
    rig.issuer.down(true);

    var verdict = (Verdict.Unavailable) rig.send(hello());

    assertThat(verdict.headers()).containsExactly(new Header("Retry-After", "5"));
    assertThat(verdict.cause()).isInstanceOf(IOException.class);
    assertThat(status(rig.complete(rig.phone("alice", PASSWORD), rig.invite()))).isEqualTo(503);
  }

  @Test
  void executorThatRejectsAndListenerThatThrowsAdmitNobody() {
    rig.issuer.hold();
    CompletableFuture<Verdict> rejected =
        rig.server.authenticate(
            hello(),
            Arrival.from(HOME),
            task -> {
              throw new RejectedExecutionException();
            });
    rig.issuer.release();
    assertThat(status(rejected.join())).isEqualTo(503);

    var faulty =
        new AuthenticationListener() {
          @Override
          public void onVerdict(Scheme scheme, Verdict verdict) {
            if (verdict instanceof Verdict.Accepted) {
              throw new IllegalStateException("a fault in the application");
            }
          }
        };
    assertThat(status(new Rig(b -> b.listener(faulty)).complete(rig.alice().build(), rig.invite())))
        .isEqualTo(503);
  }

  @Test
  void cachedUsersGoOnWhileTheIssuerIsDown() {
    ClientAuthenticator alice = rig.primedAlice();
    rig.issuer.down(true);

    assertThat(status(rig.complete(alice, rig.invite()))).isEqualTo(200);
    assertThat(status(rig.complete(rig.phone("alice", PASSWORD), rig.invite()))).isEqualTo(200);
    assertThat(status(rig.complete(rig.user("alice", "guess").build(), rig.invite())))
        .isEqualTo(403);
  }

  @ParameterizedTest
  @ValueSource(strings = {"alice", "nobody"})
  void wrongKnocksRefetchOnceAMinuteAndReplaceNothing(String username) {
    ClientAuthenticator alice = rig.primedAlice();
    ClientAuthenticator guesser = rig.user(username, "guess").build();
    rig.complete(guesser, rig.invite());
    rig.complete(guesser, rig.invite());
    int fetches = rig.issuer.fetches();

    rig.clock.advance(Duration.ofSeconds(59));
    rig.complete(guesser, rig.invite());
    assertThat(rig.issuer.fetches()).isEqualTo(fetches);
    rig.clock.advance(Duration.ofSeconds(1));
    rig.complete(guesser, rig.invite());
    rig.complete(guesser, rig.invite());

    assertThat(rig.issuer.fetches()).isEqualTo(fetches + 1);
    assertThat(status(rig.send(signed(alice, rig.invite())))).isEqualTo(200);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  void missedRevocationHealsOnTheFirstLoginWithTheNewPassword(Scheme scheme) {
    ClientAuthenticator old = rig.alice().schemes(scheme).build();
    rig.complete(old, rig.invite());
    rig.issuer.user("alice", "new password");

    assertThat(
            status(
                rig.complete(
                    rig.user("alice", "new password").schemes(scheme).build(), rig.invite())))
        .isEqualTo(200);
    assertThat(status(rig.complete(old, rig.invite()))).isEqualTo(403);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  void revocationEndsAnswersAndRetransmissions(Scheme scheme) {
    ClientAuthenticator alice = rig.alice().schemes(scheme).build();
    TextRequest accepted = rig.answered(alice, rig.invite());
    rig.send(accepted);

    rig.issuer.remove("alice");
    rig.issuer.cache().revoke("alice");

    assertThat(status(rig.send(signed(alice, rig.invite())))).isEqualTo(403);
    assertThat(status(rig.send(accepted))).isEqualTo(403);
  }

  @Test
  void replyOvertakenByARevocationIsNotUsed() {
    TextRequest answer = rig.answered(rig.phone("alice", PASSWORD), rig.invite());
    rig.issuer.hold();
    CompletableFuture<Verdict> waiting = rig.sendAsync(answer, HOME);

    rig.issuer.remove("alice");
    rig.issuer.cache().revoke("alice");
    rig.issuer.release();

    assertThat(status(waiting.join())).isEqualTo(403);
  }

  @Test
  void revokingEveryoneReachesARequestThatWaitsForItsExecutor() {
    TextRequest answer = rig.answered(rig.phone("alice", PASSWORD), rig.invite());
    List<Runnable> backlog = new ArrayList<>();
    rig.issuer.hold();
    CompletableFuture<Verdict> waiting =
        rig.server.authenticate(answer, Arrival.from(HOME), backlog::add);
    rig.issuer.release();

    rig.issuer.remove("alice");
    rig.issuer.cache().revokeAll();
    backlog.forEach(Runnable::run);

    assertThat(status(waiting.join())).isEqualTo(403);
  }

  @Test
  void strangerCannotMakeASpentChainBeReplacedMoreThanOnce() {
    rig.issuer.chainLength(1);
    rig.primedAlice();
    for (int n = 0; n < 5; n++) {
      rig.complete(rig.user("alice", "guess").build(), rig.invite());
    }

    assertThat(rig.issuer.fetches()).isEqualTo(2);
  }

  @Test
  void withPrefetchNoRequestWaitsAndBusyChainsGrow() {
    var busy = new Rig(Mode.PREFETCH, builder -> builder);
    busy.issuer.chainLength(8);
    ClientAuthenticator alice = busy.primedAlice();
    List<String> lengths = new ArrayList<>();

    for (int n = 0; n < 600; n++) {
      busy.issuer.hold();
      ClientExchange exchange = alice.begin(HOP);
      TextRequest request = busy.invite();
      CompletableFuture<Verdict> first = busy.sendAsync(signed(exchange, request), HOME);
      assertThat(first).isDone();
      if (first.join() instanceof Verdict.Challenge challenge) {
        lengths.add(parameter(challenge, "l"));
        exchange.onChallenge(challenge.headers());
        assertThat(status(busy.send(signed(exchange, request)))).isEqualTo(200);
      }
      busy.issuer.release();
    }

    assertThat(lengths).containsExactly("64", "512", "4096");
  }

  @Test
  void baselineModeFetchesForEveryDigestRequestAndKeepsNothing() {
    var baseline = new Rig(Mode.EVERY_REQUEST, builder -> builder);
    for (int n = 0; n < 5; n++) {
      assertThat(status(baseline.complete(baseline.phone("alice", PASSWORD), rig.invite())))
          .isEqualTo(200);
    }

    assertThat(baseline.issuer.fetches()).isEqualTo(5);
    assertThat(baseline.issuer.cache().find("alice")).isNull();
  }

  private TextRequest hello() {
    return signed(rig.alice().build(), rig.invite());
  }
}
