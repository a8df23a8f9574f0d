package dev.proxychain.proxy.forward;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.call.CallWatcher;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transaction.ServerTransaction;
import dev.proxychain.proxy.transaction.TransactionBudget;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Worker;
import java.util.ArrayList;
import java.util.List;

/**
 * One request that is forwarded statefully, to all of its targets at once or to one after another,
 * and the responses to it (RFC 3261 section 16.7). Responses come here with our Via removed.
 */
final class ResponseContext {
  private static final RoutingDecision.Reply TERMINATED =
      new RoutingDecision.Reply(487, "Request Terminated");
  private static final RoutingDecision.Reply NO_NEXT_HOP =
      RoutingDecision.Reply.refusal(Reason.NEXT_HOP_UNAVAILABLE, 500, "Next Hop Unavailable");

  // With this a phone lists no missed call (RFC 3326 section 3.1).
  private static final List<String> ANSWERED_ELSEWHERE =
      List.of("SIP;cause=200;text=\"Call completed elsewhere\"");

  private final StatefulForwarder proxy;
  private final ServerTransaction server;
  private final SipRequest request;
  private final Admission admission;
  private final CallWatcher call;
  private final List<Branch> branches = new ArrayList<>(1);
  private final BestResponse best = new BestResponse();
  private int targetsTried;
  private int amendments;
  private boolean closed;

  ResponseContext(
      StatefulForwarder proxy,
      ServerTransaction server,
      SipRequest request,
      Admission admission,
      CallWatcher call) {
    this.call = call;
    this.proxy = proxy;
    this.server = server;
    this.request = request;
    this.admission = admission;
  }

  void start() {
    server.onCancel(this::onCancel);
    call.onStart(() -> onCancel(List.of()));
    do {
      tryNextTarget();
    } while (admission.forks() && hasUntriedTarget());
    answerIfDone();
  }

  private boolean hasUntriedTarget() {
    return targetsTried < admission.targets().size();
  }

  private void tryNextTarget() {
    fork(request.copy(), admission.targets().get(targetsTried++), false);
  }

  private void fork(SipRequest copy, Target target, boolean resent) {
    try {
      // Counting the branches tells apart two bindings that have the same URI and flow.
      String id = proxy.rewriter.address(copy, admission, target, branches.size());
      var branch = new Branch(proxy.transactions, this, target, resent);
      Flow carrier = proxy.largeRequests.carrierOf(copy, target);
      branch.start(
          copy,
          id,
          carrier,
          target.nextFlow() != null || (!admission.forks() && hasUntriedTarget()));
      branches.add(branch);
    } catch (MalformedException e) {
      best.add(RoutingDecision.Reply.badRequest(e));
    } catch (RuntimeException e) {
      // Or the server transaction, which only an answer ends, would stay for ever.
      Worker.report(e);
      best.add(RoutingDecision.Reply.INTERNAL_ERROR);
    }
  }

  TransactionBudget.Share share() {
    return server.share();
  }

  boolean isInvite() {
    return request.is("INVITE");
  }

  /** RFC 3261 section 16.10. */
  private void onCancel(List<String> reasons) {
    close(reasons);
    answerIfDone();
  }

  void onProvisional(SipResponse response) {
    server.respond(response.status(), response.encode());
  }

  void onSuccess(Branch branch, SipRequest sent, SipResponse response) {
    server.respond(response.status(), response.encode());
    close(ANSWERED_ELSEWHERE);
    call.onSuccess(response, sent, branch.target());
  }

  void onFailure(Branch branch, SipResponse response) {
    int status = response.status();
    if ((status == 437 || status == 438) && !closed && !branch.isResent()) {
      amend(branch.target(), response);
    } else if (status == 430 && admission.forks()) {
      // It is for us, who chose the flow, and never for the caller (RFC 5626 section 11.5).
      if (!tryNextFlow(branch)) {
        best.add(RoutingDecision.Reply.TEMPORARILY_UNAVAILABLE);
      }
    } else if (!(status == 408 && tryNextFlow(branch))
        && !(proxy.failover.statuses().contains(status) && failOver())) {
      best.add(response);
      server.holdAlso(best.heapBytes());
      if (status >= 600) {
        close(List.of("SIP;cause=" + status));
      }
    }
    answerIfDone();
  }

  /** Takes what stands in for the response of a branch that has none (sections 16.8 and 16.9). */
  void onFailure(Branch branch, RoutingDecision.Reply standIn) {
    // One that rang without an answer is not out of order.
    boolean silent = standIn.status() == 408 && !branch.isHeardFrom();
    if (silent) {
      proxy.failover.onSilence().accept(branch.target().flow());
    }
    if (!tryNextFlow(branch) && !((silent || standIn.status() == 503) && failOver())) {
      best.add(standIn);
    }
    answerIfDone();
  }

  void onUnreachable(Branch branch) {
    if (branch.isMovedToTcp()) {
      proxy.largeRequests.onRefused(branch.target());
      if (!closed) {
        fork(request.copy(), branch.target(), branch.isResent());
      }
      answerIfDone();
    } else {
      onFailure(branch, proxy.replies.unreachable(admission, branch.target()));
    }
  }

  /** RFC 5626 section 7. A phone that has rung was reached, and its other flows are not tried. */
  private boolean tryNextFlow(Branch branch) {
    Target next = branch.target().nextFlow();
    if (next == null || closed || branch.hasRung()) {
      return false;
    }
    fork(request.copy(), next, false);
    return true;
  }

  /** Tries the next target, and returns whether there was one to try. */
  private boolean failOver() {
    if (!closed && hasUntriedTarget()) {
      tryNextTarget();
      return true;
    }
    return false;
  }

  private void amend(Target target, SipResponse refusal) {
    SipRequest copy = request.copy();
    amendments++;
    proxy.filter.amendAfter(
        refusal,
        copy,
        admission,
        again -> {
          amendments--;
          if (again && !closed) {
            fork(copy, target, true);
          } else {
            best.add(refusal);
          }
          answerIfDone();
        });
  }

  /** Starts no more branches, and cancels those that are pending. */
  private void close(List<String> reasons) {
    closed = true;
    for (Branch branch : branches) {
      branch.cancel(reasons);
    }
  }

  private void answerIfDone() {
    if (server.isAnswered() || amendments > 0) {
      return;
    }
    for (Branch branch : branches) {
      if (branch.isAwaited()) {
        return;
      }
    }
    SipResponse received = best.received();
    if (best.status() == 503) {
      // A 503 from us would say that this proxy is out of order, for every request.
      answer(NO_NEXT_HOP);
    } else if (received != null) {
      fail(received.status(), received.encode());
    } else {
      answer(requireNonNullElse(best.standIn(), TERMINATED));
    }
  }

  private void answer(RoutingDecision.Reply reply) {
    proxy.replies.report(request, admission.sender(), reply.from(admission.account()));
    fail(reply.status(), proxy.replies.encode(request, reply));
  }

  private void fail(int status, byte[] response) {
    Target last =
        branches.isEmpty()
            ? admission.targets().get(0)
            : branches.get(branches.size() - 1).target();
    // First, so that the caller's next call finds this one's place free.
    call.onFailure(status, last.flow());
    server.respond(status, response);
  }
}
