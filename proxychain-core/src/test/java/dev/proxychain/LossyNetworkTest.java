package dev.proxychain;

import static dev.proxychain.Rig.HOP;
import static dev.proxychain.Rig.challengesIn;
import static dev.proxychain.Rig.parameter;
import static dev.proxychain.Rig.signed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.credential.CredentialCache.Mode;
import dev.proxychain.testing.TextRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded runs over a network that loses, duplicates, reorders and replays. Whatever it does, no
 * token is accepted twice, and every honest request completes.
 */
class LossyNetworkTest {
  private static final double LOSS = 0.15;
  private static final double DUPLICATION = 0.15;
  private static final double REPLAY = 0.10;
  private static final int THREADS = 8;
  private static final int MAX_ROUNDS = 400;

  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
  private final Map<String, AtomicInteger> acceptancesByToken = new ConcurrentHashMap<>();

  /** One request, resent each round until its transaction gets a response. */
  private static final class Call {
    final ClientExchange exchange;
    final TextRequest request;
    TextRequest transmission;
    boolean done;

    Call(ClientAuthenticator device, TextRequest request) {
      this.exchange = device.begin(HOP);
      this.request = request;
      this.transmission = signed(exchange, request);
    }

    synchronized void receive(TextRequest answered, Verdict verdict) {
      if (done || !answered.equals(transmission)) {
        return;
      }
      if (verdict instanceof Verdict.Accepted) {
        done = true;
      } else {
        assertThat(exchange.onChallenge(challengesIn(verdict))).isEqualTo(ChallengeOutcome.RETRY);
        transmission = signed(exchange, request);
      }
    }
  }

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  static LongStream seeds() {
    return LongStream.rangeClosed(1, 6);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void twoHundredRequestsInFlightOnOneAccount(long seed) throws Exception {
    var rig = new Rig(seed % 2 == 0 ? Mode.PREFETCH : Mode.ON_DEMAND, builder -> builder);
    ClientAuthenticator alice = seed % 3 == 0 ? rig.alice().build() : rig.primedAlice();

    run(rig, List.of(alice), 200, 600, seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void tenDevicesOnOneAccount(long seed) throws Exception {
    var rig = new Rig(seed % 2 == 0 ? Mode.PREFETCH : Mode.ON_DEMAND, builder -> builder);
    rig.issuer.chainLength(10);
    List<ClientAuthenticator> devices =
        IntStream.range(0, 10)
            .mapToObj(n -> (n < 7 ? rig.alice() : rig.alice().withoutPreemptiveAnswers()).build())
            .toList();

    run(rig, devices, 30, 300, seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void digestDevicesThatReuseTheirNonces(long seed) throws Exception {
    var rig = new Rig();

    run(
        rig,
        Stream.generate(() -> rig.alice().schemes(Scheme.DIGEST).build()).limit(3).toList(),
        90,
        400,
        seed);
  }

  @Test
  void digestRequestIsNotOvertakenAgainAndAgain() {
    var rig = new Rig();
    ClientAuthenticator alice = rig.alice().schemes(Scheme.DIGEST).build();
    var slow = new Call(alice, rig.invite());

    for (int transmission = 0; transmission < 3; transmission++) {
      for (int faster = 0; faster < 20; faster++) {
        rig.complete(alice, rig.invite());
      }
      slow.receive(slow.transmission, rig.send(slow.transmission));
    }

    assertThat(slow.done).isTrue();
  }

  private void run(Rig rig, List<ClientAuthenticator> devices, int inFlight, int total, long seed)
      throws Exception {
    var random = new Random(seed);
    List<Call> open = new ArrayList<>();
    List<TextRequest> recorded = new ArrayList<>();
    int started = 0;
    for (int round = 0; round < MAX_ROUNDS && (started < total || !open.isEmpty()); round++) {
      for (; started < total && open.size() < inFlight; started++) {
        open.add(new Call(devices.get(random.nextInt(devices.size())), rig.invite()));
      }
      List<Callable<Void>> packets = new ArrayList<>();
      for (Call call : open) {
        TextRequest sent = call.transmission;
        int copies = random.nextDouble() < LOSS ? 0 : random.nextDouble() < DUPLICATION ? 2 : 1;
        for (int copy = 0; copy < copies; copy++) {
          packets.add(packet(rig, sent, random.nextDouble() < LOSS ? null : call));
        }
        recorded.add(sent);
        if (random.nextDouble() < REPLAY) {
          TextRequest old = recorded.get(random.nextInt(recorded.size()));
          packets.add(packet(rig, old.replace("Max-Forwards: 70", "Max-Forwards: 69"), null));
        }
      }
      Collections.shuffle(packets, random);
      for (Future<Void> delivery : threads.invokeAll(packets)) {
        delivery.get();
      }
      open.removeIf(call -> call.done);
      rig.clock.advance(Duration.ofMillis(100));
    }

    assertThat(open).as("requests that never completed").isEmpty();
    assertThat(acceptancesByToken).hasSizeGreaterThanOrEqualTo(total);
    assertThat(acceptancesByToken.values()).allMatch(acceptances -> acceptances.get() == 1);
  }

  /** Returns a delivery whose response goes to {@code caller}, or is lost if that is null. */
  private Callable<Void> packet(Rig rig, TextRequest request, Call caller) {
    return () -> {
      Verdict verdict = rig.send(request);
      if (verdict instanceof Verdict.Accepted accepted && !accepted.retransmission()) {
        String token =
            Stream.of("np", "i", "nonce", "nc")
                .map(name -> parameter(request, name))
                .toList()
                .toString();
        acceptancesByToken.computeIfAbsent(token, key -> new AtomicInteger()).incrementAndGet();
      }
      if (caller != null) {
        caller.receive(request, verdict);
      }
      return null;
    };
  }
}
