package dev.proxychain.examples.proxy.jain;

import static java.util.Objects.requireNonNull;

import dev.proxychain.examples.proxy.transport.Packet;
import dev.proxychain.internal.relay.Admission;
import dev.proxychain.internal.relay.RelayFilter;
import dev.proxychain.internal.relay.Ruling;
import dev.proxychain.internal.relay.Sender;
import dev.proxychain.internal.relay.Standing;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.table.RecentMap;
import gov.nist.javax.sip.message.SIPRequest;
import io.micrometer.core.instrument.Counter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The path of a request: matched to a transaction, shed, ruled on, filtered, and then answered or
 * forwarded. Nothing is kept for a request that is not admitted, so a flood of them fills no table.
 */
final class Requests {
  private static final Logger log = LoggerFactory.getLogger(Requests.class);
  private static final int MAX_WAITING = 20_000;
  private static final int MAX_RETRY_AFTER_SECONDS = 10;
  private static final Optional<Ruling.Reply> FILTER_FAILED =
      Optional.of(Ruling.Reply.unavailable(Duration.ofSeconds(5)));

  private final EngineParts parts;
  private final Relay relay;
  private final Forwarder forwarder;
  // Those that wait for a credential, a filter or the disk, each with what to do afterwards.
  private final Map<TransactionKey, Runnable> waiting = new HashMap<>();
  // A re-INVITE keeps its To tag, so the ACK of our refusal cannot be told by that.
  private final RecentMap<TransactionKey, Boolean> refusedReInvites = new RecentMap<>(4096);
  private final Map<Integer, Counter> replies = new HashMap<>();
  private final Map<Standing, Counter> forwarded = new EnumMap<>(Standing.class);
  private final Counter shed;

  Requests(EngineParts parts, Relay relay) {
    this.parts = parts;
    this.relay = relay;
    this.forwarder = new Forwarder(relay, parts.transports(), parts.stateful());
    this.shed = parts.metrics().counter("proxychain.proxy.shed");
    for (Standing standing : Standing.values()) {
      String tag = Syntax.lowerCase(standing.name());
      forwarded.put(standing, parts.metrics().counter("proxychain.proxy.forwarded", "as", tag));
    }
  }

  void receive(ProxiedRequest request, Sender sender, Packet packet) {
    var key = TransactionKey.of(request.message(), sender.source());
    boolean cancel = request.method().equals("CANCEL");
    if (waiting.containsKey(key)) {
      // A retransmission is dropped, and a CANCEL must not overtake its INVITE.
      if (cancel) {
        waiting.put(key, () -> receive(request, sender, packet));
      }
      return;
    }
    ServerLeg transaction = relay.stack().server(key);
    if (cancel && parts.stateful()) {
      cancel(request.message(), sender, transaction);
    } else if (transaction != null && transaction.absorb(request.message())) {
      log.trace("A transaction has absorbed a request from {}", sender.source());
    } else if (isOverloadedFor(request)) {
      shed.increment();
      int seconds = ThreadLocalRandom.current().nextInt(MAX_RETRY_AFTER_SECONDS) + 1;
      reply(request.message(), sender, Ruling.Reply.unavailable(Duration.ofSeconds(seconds)));
    } else if (!acknowledgesOurReply(request, key)) {
      new Pending(request, sender, key).decide(packet);
    }
  }

  private void cancel(SIPRequest cancel, Sender sender, @Nullable ServerLeg invite) {
    if (invite == null) {
      reply(cancel, sender, new Ruling.Reply(481, "Call/Transaction Does Not Exist"));
    } else {
      reply(cancel, sender, new Ruling.Reply(200, "OK"));
      invite.cancel();
    }
  }

  /** New work is turned away first, so that calls in progress can go on and end. */
  private boolean isOverloadedFor(ProxiedRequest request) {
    if (request.method().equals("ACK") || request.method().equals("CANCEL")) {
      return false;
    }
    boolean inDialog = request.message().hasToTag();
    long share = inDialog ? 2 : 1;
    return waiting.size() >= MAX_WAITING
        || relay.stack().serverCount() >= share * parts.limits().maxTransactions()
        || relay.stack().clientCount() >= share * parts.limits().maxBranches()
        || (!inDialog && relay.thread().isCongested());
  }

  private boolean acknowledgesOurReply(ProxiedRequest request, TransactionKey key) {
    return request.method().equals("ACK")
        && (relay.wire().isOwnAck(request) || refusedReInvites.get(key) != null);
  }

  /** Answers without a transaction. A retransmission gets its answer afresh. */
  void reply(SIPRequest request, Sender sender, Ruling.Reply reply) {
    if ("ACK".equals(request.getMethod())) {
      return;
    }
    replies.computeIfAbsent(reply.status(), this::replyCounter).increment();
    relay.wire().send(sender.reply(), relay.wire().response(request, reply));
  }

  private Counter replyCounter(int status) {
    return parts.metrics().counter("proxychain.proxy.replies", "status", Integer.toString(status));
  }

  private interface Step {
    void run() throws MalformedException;
  }

  /** One request, from its arrival until it is answered or sent on. */
  private final class Pending {
    private final ProxiedRequest request;
    private final Sender sender;
    private final TransactionKey key;

    Pending(ProxiedRequest request, Sender sender, TransactionKey key) {
      this.request = request;
      this.sender = sender;
      this.key = key;
    }

    void decide(Packet packet) {
      Supplier<ByteBuffer> bytes = packet.bytes()::duplicate;
      whenDone(
          parts.policy().decide(request, sender, bytes, relay.thread()),
          ruling -> () -> actOn(ruling));
    }

    private void actOn(Ruling ruling) throws MalformedException {
      if (ruling instanceof Ruling.Reply reply) {
        answer(reply);
      } else if (ruling instanceof Ruling.Register register) {
        whenDone(
            parts.registrar().register(request, sender, register), reply -> () -> answer(reply));
      } else if (ruling instanceof Admission admission) {
        relay.rewriter().clean(request, admission);
        if (isFiltered(admission)) {
          filter(admission);
        } else {
          forward(request, admission);
        }
      }
    }

    private boolean isFiltered(Admission admission) {
      return relay.filter() != RelayFilter.NONE
          && !admission.isSpiral()
          && request.method().equals(key.method());
    }

    private void filter(Admission admission) {
      // The filter gets a copy, which it may still be working on when its time is up.
      ProxiedRequest copy = request.copy();
      var refusal = new CompletableFuture<Optional<Ruling.Reply>>();
      whenDone(
          refusal,
          result -> result.isEmpty() ? () -> forward(copy, admission) : () -> answer(result.get()));
      Filtering.call(
          relay.thread(),
          () -> relay.filter().filter(copy, admission),
          FILTER_FAILED,
          refusal::complete);
    }

    private void forward(ProxiedRequest ready, Admission admission) throws MalformedException {
      forwarder.forward(ready, admission, key);
      requireNonNull(forwarded.get(admission.standing())).increment();
    }

    private void answer(Ruling.Reply reply) {
      if (request.method().equals("INVITE") && request.message().hasToTag()) {
        refusedReInvites.put(key, true);
      }
      reply(request.message(), sender, reply);
    }

    /** Takes the next step now if the result is there, and otherwise waits for it. */
    private <T> void whenDone(CompletableFuture<T> result, Function<T, Step> next) {
      Step step = () -> next.apply(result.join()).run();
      if (result.isDone()) {
        guarded(step);
        return;
      }
      waiting.put(key, () -> {});
      var unused =
          result.whenCompleteAsync(
              (value, failure) -> {
                Runnable afterwards = requireNonNull(waiting.remove(key));
                guarded(step);
                afterwards.run();
              },
              relay.thread());
    }

    private void guarded(Step step) {
      try {
        step.run();
      } catch (MalformedException e) {
        answer(new Ruling.Reply(400, e.problem()));
      } catch (RuntimeException e) {
        // Not its message, which may quote the request.
        log.error(
            "{} for a request from {}, at {}",
            e.getClass().getName(),
            sender.source(),
            Stream.of(e.getStackTrace()).limit(3).toList());
        fail();
      }
    }

    private void fail() {
      var reply = new Ruling.Reply(500, "Server Internal Error");
      ServerLeg transaction = relay.stack().server(key);
      if (transaction != null && !transaction.isAnswered()) {
        transaction.respond(relay.wire().response(request.message(), reply));
      } else {
        answer(reply);
      }
    }
  }
}
