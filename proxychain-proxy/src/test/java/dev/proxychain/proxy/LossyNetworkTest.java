package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.transaction.ClientTransaction;
import dev.proxychain.proxy.transaction.TransactionBudget;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The stateful proxy on a fake clock, under seeded loss, duplication and reordering. */
class LossyNetworkTest {
  private static final int CALLS = 60;
  private static final Duration UNTIL_ALL_HAS_ENDED = Duration.ofMinutes(6);

  @RegisterExtension final Lab lab = new Lab();

  static LongStream seeds() {
    return LongStream.range(0, 20);
  }

  private static void spoil(SimulatedNetwork network) {
    network.loss = 0.15;
    network.duplication = 0.15;
    network.maxDelayMillis = 700;
  }

  private static SimulatedPhone phone(SimulatedNetwork network, int host, int... answers) {
    return new SimulatedPhone(
        network,
        SimulatedNetwork.host(host),
        () -> answers[network.random.nextInt(answers.length)]);
  }

  private static SimulatedPhone bob(SimulatedNetwork network, int host, int... answers) {
    SimulatedPhone phone = phone(network, host, answers);
    phone.send("REGISTER", "bob", "register" + host);
    network.runFor(Duration.ofSeconds(1));
    assertThat(phone.finalResponses.get("register" + host)).containsExactly(200);
    return phone;
  }

  private static void assertNothingIsLeft(SimulatedNetwork network) {
    TransactionBudget budget = network.engine.budget;
    assertThat(budget.serverTransactions()).isZero();
    assertThat(budget.pendingClientTransactions()).isZero();
    assertThat(budget.heapBytes()).isZero();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void forkedCallsRingOnceEndOnceAndLeaveNothing(long seed) throws IOException {
    var network = lab.own(new SimulatedNetwork(seed));
    List<SimulatedPhone> callees =
        List.of(bob(network, 2, 200, 486, 603, 0), bob(network, 3, 200, 404, 503, 0));
    SimulatedPhone alice = phone(network, 1);
    spoil(network);

    for (int n = 0; n < CALLS; n++) {
      ClientTransaction call = alice.send("INVITE", "alice", "call" + n);
      if (n % 3 == 0) {
        network.after(network.random.nextInt(3000), () -> call.cancel(List.of()));
      }
    }
    network.runFor(UNTIL_ALL_HAS_ENDED);

    alice.finalResponses.forEach(
        (call, finals) -> {
          assertThat(finals).as(call).isNotEmpty();
          assertThat(finals.stream().filter(status -> status >= 300)).as(call).hasSizeLessThan(2);
          assertThat(finals.contains(200))
              .as(call)
              .isEqualTo(callees.stream().anyMatch(bob -> bob.accepted.contains(call)));
        });
    assertThat(alice.finalResponses.values().stream().flatMap(List::stream))
        .contains(200, 487, 603)
        .doesNotContain(503);
    for (SimulatedPhone bob : callees) {
      assertThat(bob.requests.values()).hasSize(CALLS).containsOnly(List.of("INVITE"));
      assertThat(bob.ringing).isEmpty();
    }
    assertNothingIsLeft(network);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void messagesArriveOnceAndGetOneAnswer(long seed) throws IOException {
    var network = lab.own(new SimulatedNetwork(seed));
    SimulatedPhone bob = bob(network, 2, 200, 404);
    SimulatedPhone alice = phone(network, 1);
    spoil(network);

    IntStream.range(0, CALLS).forEach(n -> alice.send("MESSAGE", "alice", "message" + n));
    network.runFor(UNTIL_ALL_HAS_ENDED);

    assertThat(bob.requests.values()).hasSize(CALLS).containsOnly(List.of("MESSAGE"));
    assertThat(alice.finalResponses.values()).containsOnly(List.of(200), List.of(404));
    assertNothingIsLeft(network);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void callsFailOverPastASilentAndAnOverloadedUpstream(long seed) throws IOException {
    var network =
        lab.own(
            new SimulatedNetwork(
                seed,
                SimulatedNetwork.host(2),
                SimulatedNetwork.host(3),
                SimulatedNetwork.host(4)));
    phone(network, 3, 503);
    SimulatedPhone last = phone(network, 4, 200);
    SimulatedPhone alice = phone(network, 1);
    spoil(network);

    IntStream.range(0, CALLS).forEach(n -> alice.send("INVITE", "alice", "call" + n));
    network.runFor(UNTIL_ALL_HAS_ENDED);

    assertThat(last.requests.values()).hasSize(CALLS).containsOnly(List.of("INVITE"));
    assertThat(alice.finalResponses.values())
        .allMatch(finals -> Set.copyOf(finals).equals(Set.of(200)));
    assertNothingIsLeft(network);
  }

  @Test
  void silentPhoneIs408ForAnInviteAndNoAnswerForAnotherRequest() throws IOException {
    var network = lab.own(new SimulatedNetwork(0));
    bob(network, 2, 0);
    Map<String, List<Integer>> seen = new HashMap<>();
    List<SipRequest> unanswered = new ArrayList<>();
    network.attach(
        SimulatedNetwork.host(1),
        message ->
            seen.computeIfAbsent(message.sequenceMethod(), first -> new ArrayList<>())
                .add(((SipResponse) message).status()));
    network.attach(SimulatedNetwork.host(2), message -> unanswered.add((SipRequest) message));

    for (String method : List.of("MESSAGE", "INVITE")) {
      network.sendToProxy(
          SimulatedNetwork.host(1), TextRequest.of(method, "alice", method).bytes());
    }
    network.runFor(Duration.ofSeconds(33));
    SipRequest message = unanswered.get(0);
    network.sendToProxy(
        SimulatedNetwork.host(2),
        message.response(200, "Late", List.of(), new ResponseTags(new SecureRandom())));
    network.runFor(UNTIL_ALL_HAS_ENDED);

    assertThat(seen.get("INVITE")).containsOnly(100, 408);
    assertThat(seen.get("MESSAGE")).containsExactly(100);
    assertThat(
            network.metrics.counter("proxychain.proxy.dropped", "cause", "stray_response").count())
        .isEqualTo(1);
    assertNothingIsLeft(network);
  }
}
