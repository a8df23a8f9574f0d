package dev.proxychain.benchmarks.testbed.load;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;

/**
 * Registered UDP phones that call each other. Each knows all proxies, as from SRV records of equal
 * priority, and goes on to the next after a 503 or silence (RFC 3263 section 4.3).
 */
public final class SrvPhones implements AutoCloseable {
  // Short, so that phones move between the proxies during a trial.
  private static final long REFRESH_NANOS = SECONDS.toNanos(15);

  final Sockets sockets;
  final Map<String, HeldCall> calls = new HashMap<>();
  private final List<SrvPhone> phones = new ArrayList<>();
  private final Random random = new Random(3263);
  private long started;
  private boolean calling;

  /** Takes the numbers of the phones that only a proxy to which they have lately sent can reach. */
  public SrvPhones(
      List<Subscriber> users,
      IntPredicate behindNat,
      List<InetSocketAddress> proxies,
      Certificates certificates) {
    this.sockets = new Sockets(certificates);
    for (int n = 0; n < users.size(); n++) {
      List<InetSocketAddress> order = new ArrayList<>(proxies);
      // Even accounts use one scheme and odd ones the other, and each proxy is to see both.
      Collections.rotate(order, n / 2);
      phones.add(new SrvPhone(this, users.get(n), order, behindNat.test(n)));
    }
  }

  /** Registers all within about a second, and keeps them registered. */
  public void register() {
    for (int n = 0; n < phones.size(); n++) {
      SrvPhone phone = phones.get(n);
      long nextNanos = REFRESH_NANOS * (n + 1) / phones.size();
      sockets.schedule(() -> refresh(phone, nextNanos), SECONDS.toNanos(n) / phones.size());
    }
  }

  private void refresh(SrvPhone phone, long nextNanos) {
    phone.register();
    sockets.schedule(() -> refresh(phone, REFRESH_NANOS), nextNanos);
  }

  public boolean areRegistered() {
    return sockets.get(() -> phones.stream().allMatch(SrvPhone::isRegistered));
  }

  /** Starts calls between phones drawn at random. Each lasts up to twice the mean. */
  public void keepCalling(int perSecond, int meanSeconds) {
    sockets.run(() -> calling = true);
    sockets.run(() -> callNext(System.nanoTime(), perSecond, meanSeconds));
  }

  private void callNext(long dueNanos, int perSecond, int meanSeconds) {
    if (!calling) {
      return;
    }
    int caller = random.nextInt(phones.size());
    int callee = (caller + 1 + random.nextInt(phones.size() - 1)) % phones.size();
    long holdNanos = random.nextLong(SECONDS.toNanos(2L * meanSeconds));
    String id = "call" + started++;
    var call =
        new HeldCall(
            this, id, phones.get(caller), phones.get(callee), holdNanos, random.nextBoolean());
    calls.put(id, call);
    sockets.tally().late(System.nanoTime() - dueNanos);
    call.start();
    long next = dueNanos + SECONDS.toNanos(1) / perSecond;
    sockets.schedule(() -> callNext(next, perSecond, meanSeconds), next - System.nanoTime());
  }

  public void stopCalling() {
    sockets.run(() -> calling = false);
  }

  /** Returns how many calls have been started so far. */
  public long started() {
    return sockets.get(() -> started);
  }

  /** Returns whether the first so many calls have all ended. */
  public boolean haveEnded(long count) {
    return sockets.get(
        () ->
            calls.keySet().stream()
                .allMatch(id -> Long.parseLong(id.substring("call".length())) >= count));
  }

  /** Returns how many calls are established now. */
  public long established() {
    return sockets.get(() -> calls.values().stream().filter(HeldCall::isEstablished).count());
  }

  /** Returns what has happened since the last take. A failed REGISTER counts as a failed call. */
  public Tally take() {
    return sockets.get(sockets::replaceTally);
  }

  @Override
  public void close() {
    sockets.close();
  }
}
