package dev.proxychain.proxy.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkersTest {
  private static final Listener LISTENER =
      Listener.at(Transport.UDP, new InetSocketAddress("192.0.2.1", 5060));
  private static final Flow PEER = new Flow(LISTENER, new InetSocketAddress("192.0.2.2", 5060));
  private static final int CALLS = 64;

  private final Workers workers = new Workers(4, Duration.ZERO, 100_000, new SimpleMeterRegistry());

  @AfterEach
  void stop() {
    workers.close();
  }

  private void arrive(String callId, int sequence, boolean keepsUp) {
    byte[] bytes =
        TextRequest.of("INFO", "alice", callId).replace("CSeq: 1", "CSeq: " + sequence).bytes();
    workers.dispatch(workers.parse(bytes, bytes.length, PEER, Set.of(), false), keepsUp, () -> {});
  }

  private void onEachMessage(Consumer<Packet> action) {
    workers.all().forEach(worker -> worker.deliverTo(action));
  }

  @Test
  void readerThatKeepsUpWakesNoOtherThread() {
    List<Thread> threads = new CopyOnWriteArrayList<>();
    onEachMessage(packet -> threads.add(Thread.currentThread()));

    IntStream.range(0, CALLS).forEach(n -> arrive("call" + n, 1, true));

    assertThat(threads).hasSize(CALLS).containsOnly(Thread.currentThread());
  }

  @Test
  void callsOfOneBusyPeerSpreadOverEveryThread() {
    List<Thread> threads = new CopyOnWriteArrayList<>();
    onEachMessage(packet -> threads.add(Thread.currentThread()));

    IntStream.range(0, CALLS).forEach(n -> arrive("call" + n, 1, false));

    await().atMost(UdpPeer.PATIENCE).until(() -> threads.size() == CALLS);
    assertThat(Set.copyOf(threads)).hasSize(4).doesNotContain(Thread.currentThread());
  }

  @Test
  void workerDoesOneThingAtATimeAndKeepsEachReadersOrder() {
    int readers = 4;
    int messages = 5000;
    var faults = new AtomicInteger();
    var handled = new AtomicInteger();
    for (Worker worker : workers.all()) {
      var inside = new AtomicBoolean();
      Map<String, Long> latest = new HashMap<>();
      worker.deliverTo(
          packet -> {
            boolean alone = inside.compareAndSet(false, true);
            Long before = latest.put(packet.message().callId(), packet.message().sequence());
            if (!alone || (before != null && before >= packet.message().sequence())) {
              faults.incrementAndGet();
            }
            inside.set(false);
            handled.incrementAndGet();
          });
    }

    for (int reader = 0; reader < readers; reader++) {
      var random = new Random(reader);
      String calls = "reader" + reader + "-";
      new Thread(
              () ->
                  IntStream.range(0, messages)
                      .forEach(n -> arrive(calls + n % 8, n, random.nextInt(50) > 0)))
          .start();
    }

    await().atMost(UdpPeer.PATIENCE).until(() -> handled.get() == readers * messages);
    assertThat(faults).hasValue(0);
  }

  @Test
  void floodFillsOnlyItsOwnShareOfTheQueue() {
    var metrics = new SimpleMeterRegistry();
    var quiet = new Flow(LISTENER, new InetSocketAddress("192.0.2.3", 5060));
    var release = new CompletableFuture<Boolean>();
    try (var one = new Workers(1, Duration.ZERO, 256, metrics)) {
      Worker worker = one.all().get(0);
      worker.execute(release::join);
      for (int n = 0; n <= 2000; n++) {
        byte[] bytes = TextRequest.of("INFO", "alice", "call" + n).bytes();
        one.dispatch(
            one.parse(bytes, bytes.length, n < 2000 ? PEER : quiet, Set.of(), false),
            false,
            () -> {});
      }
      int waiting = one.backlog();
      List<Boolean> congested =
          List.of(worker.isCongestedFor(PEER, 1), worker.isCongestedFor(quiet, 1));
      release.complete(true);

      assertThat(waiting).isEqualTo(768 + 1);
      assertThat(congested).containsExactly(true, false);
    }
  }

  @Test
  void longQueueDropsOnlyRetransmissionsAmongDatagramsWhoseHashesCollide() {
    var release = new CompletableFuture<Boolean>();
    try (var one = new Workers(1, Duration.ZERO, 1024, new SimpleMeterRegistry())) {
      one.all().get(0).execute(release::join);
      Consumer<String> send =
          subject -> {
            byte[] bytes =
                TextRequest.of("INFO", "alice", "call")
                    .replace("CSeq:", "Subject: " + subject + "\r\nCSeq:")
                    .bytes();
            one.dispatch(one.parse(bytes, bytes.length, PEER, Set.of(), false), false, () -> {});
          };
      IntStream.range(0, SerialJobs.JOBS_IN_A_TURN).forEach(n -> send.accept("first" + n));
      // A ByteBuffer has the same hash with "aA" as with "BB".
      List<String> subjects =
          IntStream.range(256, 512)
              .mapToObj(n -> Integer.toBinaryString(n).replace("0", "aA").replace("1", "BB"))
              .toList();

      subjects.forEach(send);
      subjects.forEach(send);
      int waiting = one.backlog();
      release.complete(true);

      assertThat(waiting).isEqualTo(SerialJobs.JOBS_IN_A_TURN + subjects.size());
    }
  }

  @Test
  void faultStopsNoLaterMessage() {
    var handled = new AtomicInteger();
    onEachMessage(
        packet -> {
          handled.incrementAndGet();
          throw new IllegalStateException("broken on purpose");
        });

    arrive("call", 1, true);
    arrive("call", 2, false);
    arrive("call", 3, false);

    await().atMost(UdpPeer.PATIENCE).until(() -> handled.get() == 3);
  }
}
