package dev.proxychain.proxy.forward;

import static java.util.Objects.requireNonNull;

import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.message.HeldRequest;
import dev.proxychain.proxy.message.TopVia;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RequestFilter;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.routing.TrustLevel;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.proxy.transport.Worker;
import io.micrometer.core.instrument.Counter;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.EnumMap;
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
 * Each SIP thread has its own.
 */
public final class Requests<R extends HeldRequest<R>> {
  private static final Logger log = LoggerFactory.getLogger(Requests.class);
  private static final int MAX_RETRY_AFTER_SECONDS = 10;
  // Long enough for nearly any call. After that its connections need traffic to stay open.
  private static final Duration CALL_LENGTH = Duration.ofHours(4);
  private static final RoutingDecision.Reply TOO_LARGE =
      new RoutingDecision.Reply(513, "Message Too Large");
  private static final Optional<RoutingDecision.Reply> FILTER_FAILED =
      Optional.of(RoutingDecision.Reply.unavailable(Duration.ofSeconds(5)));

  private final EngineParts parts;
  private final Worker thread;
  private final Replies replies;
  private final Forwarding<R> forwarding;
  private final WaitingRoom waiting;
  // A re-INVITE keeps its To tag, so the ACK of our refusal cannot be told by that.
  private final RecentMap<TransactionKey, Boolean> refusedReInvites = new RecentMap<>(4096);
  private final Map<TrustLevel, Counter> forwarded = new EnumMap<>(TrustLevel.class);
  private final Counter shed;

  public Requests(EngineParts parts, Worker thread, Replies replies, Forwarding<R> forwarding) {
    this.parts = parts;
    this.thread = thread;
    this.replies = replies;
    this.forwarding = forwarding;
    this.waiting = new WaitingRoom(thread.heapPart(4));
    this.shed = parts.metrics().counter("proxychain.proxy.shed");
    for (TrustLevel standing : TrustLevel.values()) {
      String tag = Syntax.lowerCase(standing.name());
      forwarded.put(standing, parts.metrics().counter("proxychain.proxy.forwarded", "as", tag));
    }
  }

  /**
   * Takes a request that has a Via, and so can be answered.
   *
   * @param problem why it must not be acted on, fit for a reason phrase; null if it is sound
   */
  public void receive(R request, @Nullable String problem, Packet packet) {
    TopVia via = request.topVia();
    Sender sender = Sender.of(packet.source(), packet.names(), via.host(), via.port(), via.rport());
    // RFC 3261 section 18.2.1, and RFC 3581.
    InetSocketAddress source = packet.source().remote();
    boolean stamped = via.rport() || !source.getAddress().equals(IpAddresses.literal(via.host()));
    request.stamp(
        stamped ? IpAddresses.withoutBrackets(source.getAddress()) : null, source.getPort());
    if (packet.oversized()) {
      replies.send(request, sender, TOO_LARGE);
    } else if (problem != null) {
      replies.send(request, sender, new RoutingDecision.Reply(400, problem));
    } else {
      if (via.alias()) {
        parts.transports().reuse(sender);
      }
      take(request, sender, packet);
    }
  }

  private void take(R request, Sender sender, Packet packet) {
    var key = TransactionKey.of(request, sender.source());
    if (waiting.holds(key)) {
      // A retransmission is dropped, and a CANCEL must not overtake its INVITE.
      if (request.method().equals("CANCEL")
          && !waiting.follow(key, request.heapBytes(), () -> take(request, sender, packet))) {
        replies.send(request, sender, shed());
      }
    } else if (forwarding.absorb(request, sender, key)) {
      log.trace("A transaction has absorbed a request from {}", sender.source());
    } else if (isOverloadedFor(request)) {
      replies.send(request, sender, shed());
    } else if (!acknowledgesOurReply(request, key)) {
      new Pending(request, sender, key).decide(packet);
    }
  }

  private RoutingDecision.Reply shed() {
    shed.increment();
    int seconds = ThreadLocalRandom.current().nextInt(MAX_RETRY_AFTER_SECONDS) + 1;
    return RoutingDecision.Reply.unavailable(Duration.ofSeconds(seconds));
  }

  /** New work is turned away first, so that calls in progress can go on and end. */
  private boolean isOverloadedFor(R request) {
    if (request.method().equals("ACK") || request.method().equals("CANCEL")) {
      return false;
    }
    boolean fullForNew =
        forwarding.isFull(false)
            || (thread.isCongested() && (thread.isSwamped() || !answersChallenge(request)));
    return fullForNew && (!request.hasToTag() || forwarding.isFull(true));
  }

  /** Such a request has cost us a challenge already, which shedding it would waste. */
  private boolean answersChallenge(R request) {
    return !request.headers(AuthHeader.PROXY_AUTHORIZATION).isEmpty()
        || !request.headers(AuthHeader.AUTHORIZATION).isEmpty();
  }

  private boolean acknowledgesOurReply(R request, TransactionKey key) {
    return request.method().equals("ACK")
        && (parts.tags().isOwnAck(request) || refusedReInvites.get(key) != null);
  }

  private interface Step {
    void run() throws MalformedException;
  }

  /** One request, from its arrival until it is answered or sent on. */
  private final class Pending {
    private final R request;
    private final Sender sender;
    private final TransactionKey key;

    Pending(R request, Sender sender, TransactionKey key) {
      this.request = request;
      this.sender = sender;
      this.key = key;
    }

    void decide(Packet packet) {
      Supplier<ByteBuffer> bytes = packet.bytes()::duplicate;
      // It counts for nothing here, since the authenticator bounds those that wait for it.
      whenDone(
          parts.policy().decide(request, sender, bytes, thread), 0, ruling -> () -> actOn(ruling));
    }

    private void actOn(RoutingDecision ruling) throws MalformedException {
      if (ruling instanceof RoutingDecision.Reply reply) {
        answer(reply);
      } else if (ruling instanceof RoutingDecision.Register register) {
        register(register);
      } else if (ruling instanceof Admission admission) {
        parts.policy().rewriter().clean(request, admission);
        if (isFiltered(admission)) {
          filter(admission);
        } else {
          forward(request, admission);
        }
      }
    }

    private void register(RoutingDecision.Register ruling) throws MalformedException {
      long bytes = request.heapBytes();
      if (waiting.hasRoom(bytes, !ruling.account().isEmpty())) {
        whenDone(
            parts.registrations().register(request, sender, ruling),
            bytes,
            reply -> () -> answer(reply));
      } else {
        answer(shed());
      }
    }

    private boolean isFiltered(Admission admission) {
      return parts.filter() != RequestFilter.NONE
          && !admission.isSpiral()
          && request.method().equals(key.method());
    }

    private void filter(Admission admission) {
      long bytes = 2 * request.heapBytes();
      if (!waiting.hasRoom(bytes, admission.user() != null || admission.dialog() != null)) {
        answer(shed());
        return;
      }
      // The filter gets a copy, which it may still be working on when its time is up.
      R copy = request.copy();
      var refusal = new CompletableFuture<Optional<RoutingDecision.Reply>>();
      whenDone(
          refusal,
          bytes,
          result -> result.isEmpty() ? () -> forward(copy, admission) : () -> answer(result.get()));
      Filtering.call(
          thread, () -> parts.filter().filter(copy, admission), FILTER_FAILED, refusal::complete);
    }

    private void forward(R ready, Admission admission) throws MalformedException {
      if (ready.method().equals("INVITE")) {
        parts.transports().keepOpen(sender.reply(), CALL_LENGTH);
        admission.targets().forEach(to -> parts.transports().keepOpen(to.flow(), CALL_LENGTH));
      }
      forwarding.forward(ready, admission, key);
      requireNonNull(forwarded.get(admission.standing())).increment();
    }

    private void answer(RoutingDecision.Reply reply) {
      if (request.method().equals("INVITE") && request.hasToTag()) {
        refusedReInvites.put(key, true);
      }
      replies.send(request, sender, reply);
    }

    /** Takes the next step now if the result is there, and otherwise waits for it. */
    private <T> void whenDone(CompletableFuture<T> result, long bytes, Function<T, Step> next) {
      Step step = () -> next.apply(result.join()).run();
      if (result.isDone()) {
        guarded(step);
        return;
      }
      waiting.enter(key, bytes);
      var unused =
          result.whenCompleteAsync(
              (value, failure) -> {
                Runnable afterwards = waiting.leave(key);
                guarded(step);
                afterwards.run();
              },
              thread);
    }

    private void guarded(Step step) {
      try {
        step.run();
      } catch (MalformedException e) {
        answer(new RoutingDecision.Reply(400, e.problem()));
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
      var reply = new RoutingDecision.Reply(500, "Server Internal Error");
      if (!forwarding.abort(request, key, reply)) {
        answer(reply);
      }
    }
  }
}
