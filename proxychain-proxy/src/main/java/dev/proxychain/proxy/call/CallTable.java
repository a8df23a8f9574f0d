package dev.proxychain.proxy.call;

import dev.proxychain.internal.support.CallReport;
import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.internal.table.FairShare;
import dev.proxychain.internal.table.Heap;
import dev.proxychain.proxy.report.Texts;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The calls of all workers, by account, and the limits on them. Thread-safe. */
public final class CallTable {
  private static final Logger log = LoggerFactory.getLogger(CallTable.class);

  private static final long CAPACITY = Heap.part(8);
  // A trunk carries the calls of many.
  private static final int WEIGHT = 3;

  private static final class Account {
    final Set<Call> calls = new LinkedHashSet<>(2);
    int made;
  }

  final CallRates rates = new CallRates();
  final Counter started;
  final Counter untracked;

  // An Account is used only inside a compute, which locks it.
  private final Map<String, Account> accounts = new ConcurrentHashMap<>();
  private final Counter answered;
  private final AtomicBoolean warned = new AtomicBoolean();
  private final FairShare heapBytes = new FairShare();
  private final AtomicInteger count = new AtomicInteger();
  private volatile long lastAnswerNanos = System.nanoTime() - Duration.ofDays(1).toNanos();

  public CallTable(MeterRegistry metrics) {
    this.started = metrics.counter("proxychain.proxy.calls.started");
    this.answered = metrics.counter("proxychain.proxy.calls.answered");
    this.untracked = metrics.counter("proxychain.proxy.calls.untracked");
  }

  public int count() {
    return count.get();
  }

  void countAnswer() {
    answered.increment();
    lastAnswerNanos = System.nanoTime();
  }

  public boolean hasAnsweredWithin(Duration time) {
    return System.nanoTime() - lastAnswerNanos < time.toNanos();
  }

  void warnOfStatelessLimit() {
    if (!warned.get() && !warned.getAndSet(true)) {
      log.warn(
          "An account has --max-calls, which a stateless proxy cannot enforce. Drop --stateless.");
    }
  }

  boolean hasRoom(int party) {
    return heapBytes.hasRoom(party, CAPACITY, WEIGHT);
  }

  void charge(int party, long bytes) {
    heapBytes.add(party, bytes);
  }

  /** Adds a call, unless its caller already has this many. Returns whether it has. */
  boolean add(Call call, int maxCalls) {
    var refused = new AtomicBoolean();
    change(
        call.caller,
        account -> {
          refused.set(account.made >= maxCalls);
          if (!refused.get()) {
            account.made++;
            account.calls.add(call);
          }
        });
    if (!refused.get()) {
      count.incrementAndGet();
    }
    return !refused.get();
  }

  /** Lists a call for another callee. Either may be empty. */
  void changeCallee(Call call, String from, String to) {
    if (!from.equals(to)) {
      change(from.equals(call.caller) ? "" : from, account -> account.calls.remove(call));
      change(to, account -> account.calls.add(call));
    }
  }

  /** Removes a call that is listed for no callee. */
  void remove(Call call) {
    count.decrementAndGet();
    change(
        call.caller,
        account -> {
          account.made--;
          account.calls.remove(call);
        });
  }

  private void change(String accountId, Consumer<Account> change) {
    if (!accountId.isEmpty()) {
      accounts.compute(
          accountId,
          (id, known) -> {
            Account account = known == null ? new Account() : known;
            change.accept(account);
            return account.calls.isEmpty() ? null : account;
          });
    }
  }

  boolean hasCalls(String accountId) {
    return accounts.containsKey(accountId);
  }

  List<Call> of(String accountId) {
    List<Call> calls = new ArrayList<>();
    change(accountId, account -> calls.addAll(account.calls));
    return calls;
  }

  /** Returns an account's calls, oldest first. */
  public List<CallReport> list(String accountId) {
    return reports(of(accountId), accountId);
  }

  /** Ends all of an account's calls, or those with this Call-ID, and returns them. */
  public List<CallReport> end(String accountId, @Nullable String callId) {
    List<Call> calls = of(accountId);
    calls.removeIf(call -> callId != null && !Texts.clip(call.callId).equals(callId));
    List<CallReport> ended = reports(calls, accountId);
    calls.forEach(call -> call.endSoon(Call.Ending.OPERATOR));
    return ended;
  }

  private static List<CallReport> reports(List<Call> calls, String accountId) {
    return calls.stream()
        .limit(SupportDesk.MAX_ITEMS)
        .map(call -> call.reportFor(accountId))
        .toList();
  }
}
