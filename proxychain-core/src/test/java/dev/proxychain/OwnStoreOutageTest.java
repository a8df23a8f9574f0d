package dev.proxychain;

import static dev.proxychain.Rig.HOME;
import static dev.proxychain.Rig.HOP;
import static dev.proxychain.Rig.challengesIn;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An application's store that is slow, fails or changes, with and without the cache. */
class OwnStoreOutageTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Duration HOUR = Duration.ofHours(1);
  private static final AccountStore DOWN = name -> failedFuture(new IOException("no database"));

  private final ManualClock clock = new ManualClock();
  private final Logger logger = Logger.getLogger(AccountStore.class.getName());
  private final List<LogRecord> log = new CopyOnWriteArrayList<>();
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private volatile AccountStore store = withPassword("old");
  private InProcessCredentials credentials;
  private Authenticator server;

  OwnStoreOutageTest() {
    logger.setFilter(record -> !log.add(record));
    start(settings().cache(MINUTE, HOUR));
  }

  @AfterEach
  void restoreLog() {
    logger.setFilter(null);
  }

  @Test
  void aFailureIsLoggedOnceWithItsCauseAndAnEscapedName() {
    store = DOWN;

    assertThat(List.of(call("eve says", "x", Scheme.DIGEST), call("bob", "x", Scheme.DIGEST)))
        .containsOnly(503);

    assertThat(log).hasSize(1);
    assertThat(log.get(0).getLevel()).isEqualTo(Level.WARNING);
    assertThat(log.get(0).getMessage()).contains("example.com", "eve%20says");
    assertThat(log.get(0).getThrown()).hasMessage("no database");
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  void knownUsersGetThroughAnOutageForAsLongAsIsSet(Scheme scheme) {
    assertThat(call("alice", "old", scheme)).isEqualTo(200);
    assertThat(call("alice", "old", scheme)).isEqualTo(200);
    assertThat(asked).hasSize(1);
    store = DOWN;

    clock.advance(HOUR.minusSeconds(1));
    assertThat(call("alice", "old", scheme)).isEqualTo(200);
    assertThat(log).hasSize(1);
    assertThat(call("alice", "guess", scheme)).isEqualTo(403);
    assertThat(call("bob", "old", scheme)).isEqualTo(503);

    clock.advance(Duration.ofSeconds(1));
    assertThat(call("alice", "old", scheme)).isEqualTo(503);
  }

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  void aChangeTakesEffectWhenItIsInvalidatedOrTheEntryIsOld(Scheme scheme) {
    call("alice", "old", scheme);

    store = withPassword("new");
    assertThat(call("alice", "old", scheme)).isEqualTo(200);
    credentials.invalidate("example.com", "alice");
    assertThat(call("alice", "old", scheme)).isEqualTo(403);

    store = withPassword("newer");
    credentials.invalidateAll();
    assertThat(call("alice", "new", scheme)).isEqualTo(403);

    store = name -> completedFuture(Optional.empty());
    clock.advance(MINUTE);
    assertThat(call("alice", "newer", scheme)).isEqualTo(403);
    store = DOWN;
    assertThat(call("alice", "newer", scheme)).isEqualTo(503);
  }

  @Test
  void whatWasReadBeforeAnInvalidationIsNotKept() {
    start(settings().cache(MINUTE, HOUR).timeout(Duration.ofSeconds(30)));
    var slow = new CompletableFuture<Optional<Account>>();
    store = name -> slow;
    CompletableFuture<Verdict> waiting = send(answered("old"));

    store = withPassword("new");
    credentials.invalidate("example.com", "alice");
    slow.complete(Optional.of(Account.withPassword("old")));

    assertThat(waiting).isDone();
    assertThat(call("alice", "old", Scheme.DIGEST)).isEqualTo(403);
  }

  @Test
  void onceAStoreHasTimedOutKnownUsersDoNotWaitForIt() {
    start(settings().cache(Duration.ZERO, HOUR).timeout(Duration.ofMillis(20)));
    call("alice", "old", Scheme.DIGEST);
    store = name -> new CompletableFuture<>();

    assertThat(call("bob", "old", Scheme.DIGEST)).isEqualTo(503);

    assertThat(log.get(0).getMessage()).endsWith("within 20 ms");
    assertThat(send(answered("old"))).isCompletedWithValueMatching(v -> status(v) == 200);
    assertThat(send(answered("guess"))).isCompletedWithValueMatching(v -> status(v) == 403);
  }

  @Test
  void aBlockingLookUpRunsOnItsExecutorUnlessItsRequestHasTimedOut() {
    Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
    List<String> queried = new ArrayList<>();
    store =
        AccountStore.blocking(
            name -> Optional.of(Account.withPassword("old")).filter(a -> queried.add(name)),
            queue::add);
    start(settings().timeout(Duration.ofMillis(20)));
    assertThat(call("bob", "old", Scheme.DIGEST)).isEqualTo(503);

    start(settings().timeout(Duration.ofSeconds(30)));
    CompletableFuture<Verdict> verdict = send(answered("old"));
    assertThat(verdict).isNotDone();
    queue.forEach(Runnable::run);

    assertThat(status(verdict.join())).isEqualTo(200);
    assertThat(queried).containsExactly("alice");
  }

  @Test
  void aBlockingLookUpsCheckedExceptionIsTheCause() {
    var failure = new IOException();
    store =
        AccountStore.blocking(
            name -> {
              throw failure;
            },
            Runnable::run);

    assertThat(((Verdict.Unavailable) send(answered("old")).join()).cause()).isSameAs(failure);
  }

  @Test
  void aHungDatabaseCannotFillAnUnboundedQueue() {
    List<Runnable> queue = new ArrayList<>();
    AccountStore hung = AccountStore.blocking(name -> Optional.empty(), queue::add);
    for (int n = 0; n < 10_000; n++) {
      hung.find("alice");
    }

    assertThat(hung.find("alice"))
        .failsWithin(Duration.ZERO)
        .withThrowableThat()
        .withCauseInstanceOf(RejectedExecutionException.class);
    queue.get(0).run();
    assertThat(hung.find("alice")).isNotDone();
  }

  private static AccountStore withPassword(String password) {
    return name -> completedFuture(Optional.of(Account.withPassword(password)));
  }

  private InProcessCredentials.Builder settings() {
    AccountStore recording =
        name -> {
          asked.add(name);
          return store.find(name);
        };
    return InProcessCredentials.builder("example.com", recording).clock(clock);
  }

  private void start(InProcessCredentials.Builder settings) {
    credentials = settings.build();
    server = Authenticator.builder().credentials(credentials).clock(clock).build();
  }

  private ClientAuthenticator client(String name, String password, Scheme scheme) {
    var account = ClientAuthenticator.builder(name, "example.com").password(password);
    return account.schemes(scheme).clock(clock).build();
  }

  private TextRequest answered(String password) {
    TextRequest invite = TextRequest.of("INVITE", "alice", "one");
    ClientExchange exchange = client("alice", password, Scheme.DIGEST).begin(HOP);
    exchange.onChallenge(challengesIn(send(invite).join()));
    return signed(exchange, invite);
  }

  private CompletableFuture<Verdict> send(TextRequest request) {
    return server.authenticate(request, Arrival.from(HOME), Runnable::run);
  }

  private int call(String name, String password, Scheme scheme) {
    return status(
        Rig.complete(
            client(name, password, scheme),
            TextRequest.of("INVITE", "alice", "one"),
            request -> send(request).join()));
  }
}
