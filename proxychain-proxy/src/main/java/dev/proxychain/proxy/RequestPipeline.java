package dev.proxychain.proxy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.table.FairShare;
import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.forward.FilterRunner;
import dev.proxychain.proxy.forward.Forwarder;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.routing.TrustLevel;
import dev.proxychain.proxy.token.HopProof;
import dev.proxychain.proxy.transaction.TransactionIds;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.proxy.transport.Worker;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The path of a request through one worker: transaction, overload, routing, filter, and then an
 * answer or forwarding. Nothing is kept for a request that is not admitted, so a flood of them
 * fills no table.
 */
final class RequestPipeline {
  private static final int MAX_RETRY_AFTER_SECONDS = 10;
  // Long enough for nearly any call. After that its connections need traffic to stay open.
  private static final Duration CALL_LENGTH = Duration.ofHours(4);
  private static final RoutingDecision.Reply TOO_LARGE =
      RoutingDecision.Reply.refusal(Reason.TOO_LARGE, 513, "Message Too Large");

  // With no Retry-After, since a phone would then avoid this proxy for that long after its restart.
  private static final RoutingDecision.Reply DRAINING =
      RoutingDecision.Reply.refusal(Reason.DRAINING, 503, "Service Unavailable");

  private final Engine engine;
  private final Worker worker;
  private final Forwarder forwarder;
  private final FilterRunner filter;
  private final TransactionIds ids = new TransactionIds();
  private final WaitingRoom waiting;
  // A re-INVITE keeps its To tag, so the ACK of our refusal cannot be told by that.
  private final RecentMap<Long, Boolean> refusedReInvites = new RecentMap<>(4096);
  private final Map<TrustLevel, Counter> forwarded = new EnumMap<>(TrustLevel.class);
  private final Counter shed;

  RequestPipeline(
      Engine engine,
      Worker worker,
      Forwarder forwarder,
      FilterRunner filter,
      MeterRegistry metrics) {
    this.engine = engine;
    this.worker = worker;
    this.forwarder = forwarder;
    this.filter = filter;
    this.waiting = new WaitingRoom(worker.heapPart(4));
    this.shed = metrics.counter("proxychain.proxy.shed");
    for (TrustLevel level : TrustLevel.values()) {
      forwarded.put(
          level,
          metrics.counter("proxychain.proxy.forwarded", "as", Syntax.lowerCase(level.name())));
    }
  }

  /** Any thread may call this. */
  boolean hasWaitingRequests() {
    return !waiting.isEmpty();
  }

  void receive(SipRequest request, Packet packet) {
    Sender sender = engine.connectable.withWayBack(Sender.stamping(request, packet));
    String problem = request.problem();
    if (packet.oversized() || problem != null) {
      engine.replies.send(
          request,
          sender,
          problem == null || packet.oversized()
              ? TOO_LARGE
              : RoutingDecision.Reply.refusal(Reason.MALFORMED, 400, problem));
      return;
    }
    if (request.via().hasAlias()) {
      engine.transports.alias(engine.config.peers().flowTo(sender), packet.source());
    }
    new Incoming(request, sender, ids.server(request, packet.source())).match();
  }

  /**
   * One request, from its arrival until it is answered or sent on. Its steps stand in their order.
   */
  private final class Incoming {
    private final SipRequest request;
    private final Sender sender;
    private final long id;
    private String account = "";

    Incoming(SipRequest request, Sender sender, long id) {
      this.request = request;
      this.sender = sender;
      this.id = id;
    }

    /** Lets an earlier request take it: one that waits, a transaction, or an answer of ours. */
    void match() {
      if (waiting.holds(id)) {
        // A retransmission is dropped, and a CANCEL must not overtake its INVITE.
        if (request.is("CANCEL") && !waiting.keepCancel(id, request.heapBytes(), this::match)) {
          shed();
        }
      } else if (!forwarder.absorb(request, sender, id) && !acknowledgesOurReply()) {
        route();
      }
    }

    private boolean acknowledgesOurReply() {
      return request.is("ACK")
          && (engine.replies.isAcknowledgedBy(request) || refusedReInvites.get(id) != null);
    }

    private void route() {
      try {
        if (engine.draining && isNewWork() && !hasNoOtherWay()) {
          answer(DRAINING);
        } else if (isOverloaded()) {
          shed();
        } else {
          carryOut(engine.router.route(request, sender, worker));
        }
      } catch (MalformedException | RuntimeException e) {
        fail(e);
      }
    }

    /** A spiral is ours already, and only we can reach the phone for which the cluster asks us. */
    private boolean hasNoOtherWay() {
      return sender.source().isLoopback()
          || (engine.config.peers().members().of(sender) != null && HopProof.isIn(request));
    }

    /** Refusing a repeat would fail the caller's side of a call that the callee goes on with. */
    private boolean isNewWork() {
      return !request.followsInvite() && !request.hasToTag() && !forwarder.isRepeat(request, id);
    }

    /** New work is turned away first, so that calls in progress can go on and end. */
    private boolean isOverloaded() {
      return isCongested(1) && isNewWork() && isCongested(patience());
    }

    /** A registration storm ends by itself, so there only the queue's length counts. */
    private boolean isCongested(int patience) {
      return worker.isCongestedFor(sender.source(), patience)
          || (worker.isBehindFor(sender.source(), patience) && !request.is("REGISTER"));
    }

    /**
     * A request with credentials has cost us a challenge, which shedding it would waste. A phone
     * whose REGISTER is shed cannot be called until it tries again, and nobody hears that one wait.
     */
    private int patience() {
      boolean challenged =
          request.has(HeaderName.PROXY_AUTHORIZATION) || request.has(HeaderName.AUTHORIZATION);
      return 1 + (challenged ? 1 : 0) + (request.is("REGISTER") ? 1 : 0);
    }

    private void carryOut(RoutingDecision decision) throws MalformedException {
      if (decision instanceof Admission admission) {
        account = admission.account();
        for (Target target : admission.targets()) {
          engine.reports.traces.onRouted(request, sender.source(), target.owner().account());
        }
        engine.rewriter.clean(request, admission);
        if (!forwarder.hasRoom(request, admission)) {
          shed();
        } else if (filter.appliesTo(request, admission)) {
          filter(admission);
        } else {
          forward(request, admission);
        }
      } else if (decision instanceof RoutingDecision.Reply reply) {
        answer(reply);
      } else if (decision instanceof RoutingDecision.Register register) {
        register(register);
      } else {
        defer((RoutingDecision.Deferred) decision);
      }
    }

    private void defer(RoutingDecision.Deferred deferred) throws MalformedException {
      int party = sender.source().party();
      if (deferred.inAuthenticator()) {
        waitFor(deferred.decision(), party, 0, this::carryOut);
      } else if (waiting.hasRoom(party, false)) {
        waitFor(deferred.decision(), party, request.heapBytes(), this::carryOut);
      } else {
        shed();
      }
    }

    /**
     * The answer leaves from the thread that stores the change. A retransmission meanwhile does no
     * harm.
     */
    private void register(RoutingDecision.Register decision) throws MalformedException {
      long bytes = request.heapBytes();
      account = decision.owner().account();
      int party = account.isEmpty() ? sender.source().party() : FairShare.partyOf(account);
      if (!waiting.hasRoom(party, !account.isEmpty())) {
        shed();
        return;
      }
      CompletableFuture<RoutingDecision.Reply> stored =
          engine.registrar.register(request, sender, decision);
      waiting.count(party, bytes);
      var unused =
          stored.whenComplete(
              (reply, failure) -> {
                waiting.count(party, -bytes);
                var answer = requireNonNullElse(reply, RoutingDecision.Reply.INTERNAL_ERROR);
                engine.reports.registrations.onAnswer(request, sender.source(), account, answer);
                answer(answer);
              });
    }

    private void filter(Admission admission) throws MalformedException {
      if (!waiting.hasRoom(admission.party(), !admission.isFromStranger())) {
        if (filter.mustPass(request, admission)) {
          forward(request, admission);
        } else {
          shed();
        }
        return;
      }
      // The filter gets a copy, which it may still be working on when its time is up.
      SipRequest copy = request.copy();
      waitFor(
          filter.filter(copy, admission),
          admission.party(),
          2 * request.heapBytes(),
          refusal -> {
            if (refusal.isPresent() && filter.mustPass(request, admission)) {
              forward(request, admission);
            } else if (refusal.isPresent()) {
              answer(
                  refusal.get().why() == null
                      ? refusal.get().because(Reason.FILTERED)
                      : refusal.get());
            } else {
              forward(copy, admission);
            }
          });
    }

    private void forward(SipRequest ready, Admission admission) throws MalformedException {
      if (ready.is("INVITE")) {
        engine.transports.keepOpen(sender.reply(), CALL_LENGTH);
        for (Target target : admission.targets()) {
          engine.transports.keepOpen(target.flow(), CALL_LENGTH);
        }
      }
      RoutingDecision.Reply refusal = forwarder.forward(ready, admission, id);
      if (refusal == null) {
        requireNonNull(forwarded.get(admission.level())).increment();
      } else {
        answer(refusal);
      }
    }

    private void shed() {
      shed.increment();
      int seconds = ThreadLocalRandom.current().nextInt(MAX_RETRY_AFTER_SECONDS) + 1;
      answer(RoutingDecision.Reply.unavailable(Reason.OVERLOADED, Duration.ofSeconds(seconds)));
    }

    private void answer(RoutingDecision.Reply reply) {
      if (request.is("INVITE") && request.hasToTag()) {
        refusedReInvites.put(id, true);
      }
      engine.replies.send(request, sender, account.isEmpty() ? reply : reply.from(account));
    }

    private void fail(Exception cause) {
      if (cause instanceof MalformedException malformed) {
        answer(RoutingDecision.Reply.badRequest(malformed));
      } else {
        Worker.report(cause);
        answer(RoutingDecision.Reply.INTERNAL_ERROR);
      }
    }

    /** Takes the next step now if the result is there, and otherwise once it is, on the worker. */
    private <T> void waitFor(CompletableFuture<T> result, int party, long bytes, Step<T> next)
        throws MalformedException {
      if (result.isDone()) {
        next.take(result.join());
        return;
      }
      waiting.enter(id, party, bytes);
      var unused =
          result.whenCompleteAsync(
              (value, failure) -> {
                Runnable cancel = waiting.leave(id);
                try {
                  next.take(result.join());
                } catch (MalformedException | RuntimeException e) {
                  fail(e);
                }
                cancel.run();
              },
              worker);
    }
  }

  private interface Step<T> {
    void take(T result) throws MalformedException;
  }
}
