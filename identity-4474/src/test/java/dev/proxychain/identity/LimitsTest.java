package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.failure;
import static dev.proxychain.identity.Calls.invite;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.assertion.Assertion;
import dev.proxychain.identity.internal.assertion.ReplayTable;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The queues and tables at their real sizes, in the small heap that the build gives its tests. */
class LimitsTest {
  private final ManualClock clock = new ManualClock();
  private final TestDomain domain = new TestDomain("example.com", clock);
  private final TextRequest call = signed(domain.signer(IdentityAlgorithm.ES256).build(), invite());

  @Test
  void aRequestHasAtMostEightHeadersOfLimitedLength() {
    IdentityVerifier verifier = domain.verifier().build();
    TextRequest eight = call.with("Identity", "a,b,c,d,e,f,g");

    verified(verifier, eight);
    assertThat(refused(verifier, eight.with("Identity", "h"), Kind.INVALID).detail())
        .contains("More than 8");
    assertThat(
            refused(
                    verifier,
                    call.replace(";info=", ";x=" + "x".repeat(8192) + ";info="),
                    Kind.INVALID)
                .detail())
        .contains("too long");
  }

  @Test
  void certificatesThatNeverComeLeaveKnownSignersAlone() {
    IdentityVerifier verifier =
        domain.verifier().certificates(url -> new CompletableFuture<>()).build();
    verified(verifier, call);
    TextRequest old = signed(domain.signer(IdentityAlgorithm.ECC_SHA256).build(), invite());

    for (int n = 0; n < 1024; n++) {
      assertThat(verifier.verify(old.replace(".pem>", ".pem?" + n + ">"))).isNotDone();
    }

    assertThat(refused(verifier, old.replace(".pem>", ".pem?more>"), Kind.UNAVAILABLE).detail())
        .contains("Too many certificates");
    verified(verifier, old);
  }

  @Test
  void verdictsThatAreHeldBackAreBounded() {
    IdentityVerifier verifier = domain.verifier().minimumResponseTime(Duration.ofHours(1)).build();
    TextRequest unsigned = invite();

    for (int n = 0; n < 16_384; n++) {
      assertThat(verifier.verify(unsigned)).isNotDone();
    }

    failure(verifier.verify(call).getNow(null), Kind.UNAVAILABLE);
  }

  @Test
  void aFullPoolRefusesAtOnceAndFinishesWhatItTook() {
    var release = new CompletableFuture<String>();
    List<CompletableFuture<String>> taken = new ArrayList<>();
    try (var workers = new Workers("test", null)) {
      while (taken.size() < Runtime.getRuntime().availableProcessors() + 1024) {
        taken.add(workers.submit(release::join));
      }

      CompletableFuture<Object> oneMore =
          workers.<Object>submit(release::join).exceptionally(Refusal::failureOf);
      release.complete("done");

      failure(oneMore.join(), Kind.UNAVAILABLE);
      assertThat(taken).allMatch(task -> task.join().equals("done"));
    }
  }

  @Test
  void oneSenderTakesHalfOfThePoolAndGetsItBack() {
    var release = new CompletableFuture<String>();
    try (var workers = new Workers("test", null)) {
      List<CompletableFuture<String>> taken =
          IntStream.range(0, 2000).mapToObj(n -> workers.submitFor(1, 1, release::join)).toList();
      CompletableFuture<String> anothers = workers.submitFor(2, 1, release::join);
      assertThat(taken).filteredOn(task -> !task.isDone()).hasSize(512);

      release.complete("done");

      assertThat(anothers.join()).isEqualTo("done");
      assertThat(taken.subList(0, 512)).allMatch(task -> task.join().equals("done"));
      assertThat(workers.submitFor(1, 1, release::join).join()).isEqualTo("done");
    }
  }

  @Test
  void moreCallsThanTheReplayTableHoldsAreEachTakenOnce() throws MalformedException {
    int capacity = 1 << 19;
    var table = new ReplayTable(capacity, Duration.ofSeconds(32));
    Party caller = Party.ofDomain("sip:alice@example.com");
    IntPredicate isTakenForNew =
        n -> {
          byte[] input = ByteBuffer.allocate(Integer.BYTES).putInt(n).array();
          try {
            return table.admit(
                new Assertion(
                    IdentityAlgorithm.RSA_SHA1,
                    "url",
                    input,
                    input,
                    caller,
                    1 + n / 1000,
                    null,
                    "call"),
                null,
                0);
          } catch (Refusal e) {
            return false;
          }
        };
    int calls = capacity + 10_000;

    assertThat(IntStream.range(0, calls).filter(isTakenForNew).count()).isEqualTo(calls);
    assertThat(IntStream.range(0, calls).filter(isTakenForNew).count()).isZero();
  }
}
