package dev.proxychain.proxy.jain;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.forward.Filtering;
import dev.proxychain.proxy.forward.Replies;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import gov.nist.javax.sip.message.SIPResponse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * One request that is forwarded statefully, to all of its targets at once or to one after another,
 * and the responses to it (RFC 3261 section 16.7). Responses come here with our Via removed.
 */
final class ResponseContext {
  private final Relay relay;
  private final ServerLeg server;
  private final ProxiedRequest request;
  private final Admission admission;
  private final boolean invite;
  private final Deque<Target> untried;
  private final List<Branch> branches = new ArrayList<>();
  private final List<SIPResponse> failures = new ArrayList<>();
  private int amendments;
  private boolean closed;

  ResponseContext(Relay relay, ServerLeg server, ProxiedRequest request, Admission admission) {
    this.relay = relay;
    this.server = server;
    this.request = request;
    this.admission = admission;
    this.invite = request.method().equals("INVITE");
    this.untried = new ArrayDeque<>(admission.targets());
  }

  void start() {
    if (invite) {
      server.respond(request.trying());
      server.onCancel(this::onCancel);
    }
    do {
      fork(request.copy(), untried.remove(), false);
    } while (admission.forks() && !untried.isEmpty());
    answerIfDone();
  }

  private void fork(ProxiedRequest copy, Target target, boolean resent) {
    try {
      // Counting the branches tells apart two bindings that have the same URI and flow.
      relay.rewriter().address(copy, admission, target, branches.size());
    } catch (MalformedException e) {
      failures.add(own(new RoutingDecision.Reply(400, e.problem())));
      return;
    }
    var branch = new Branch(relay, this, target, invite, resent);
    branches.add(branch);
    branch.start(copy, !admission.forks() && !untried.isEmpty());
  }

  /** RFC 3261 section 16.10. */
  private void onCancel() {
    close();
    answerIfDone();
  }

  void onProvisional(SIPResponse response) {
    if (!server.isAnswered()) {
      server.respond(response);
    }
  }

  void onSuccess(SIPResponse response) {
    if (!server.isAnswered()) {
      server.respond(response);
      close();
    } else if (invite) {
      // Each 2xx is a dialog that the caller has to acknowledge, and to end if it is unwanted.
      relay.wire().send(admission.sender().reply(), response);
    }
  }

  void onFailure(Branch branch, RoutingDecision.Reply standIn) {
    onFailure(branch, own(standIn));
  }

  void onUnreachable(Branch branch) {
    onFailure(branch, Replies.unreachable(admission, branch.target(), relay.peers()));
  }

  /** A peer that rang without an answer is not out of order, so the next one is not tried. */
  void onRingingTimeout(RoutingDecision.Reply standIn) {
    failures.add(own(standIn));
    answerIfDone();
  }

  void onFailure(Branch branch, SIPResponse response) {
    int status = response.getStatusCode();
    boolean outOfOrder = status == 503 || (status == 408 && !branch.isHeardFrom());
    if (outOfOrder && !closed && !untried.isEmpty()) {
      fork(request.copy(), untried.remove(), false);
    } else if ((status == 437 || status == 438) && !closed && !branch.isResent()) {
      amend(branch.target(), response);
    } else {
      failures.add(response);
      if (status >= 600) {
        close();
      }
    }
    answerIfDone();
  }

  private void amend(Target target, SIPResponse refusal) {
    ProxiedRequest copy = request.copy();
    String reason = String.valueOf(refusal.getReasonPhrase());
    amendments++;
    Filtering.call(
        relay.thread(),
        () -> relay.filter().amendAfter(refusal.getStatusCode(), reason, copy, admission),
        false,
        again -> {
          amendments--;
          if (again && !closed) {
            fork(copy, target, true);
          } else {
            failures.add(refusal);
          }
          answerIfDone();
        });
  }

  /** Starts no more branches, and cancels those that are pending. */
  private void close() {
    closed = true;
    branches.forEach(Branch::cancel);
  }

  private void answerIfDone() {
    if (server.isAnswered() || amendments > 0 || branches.stream().anyMatch(Branch::isAwaited)) {
      return;
    }
    SIPResponse best =
        failures.isEmpty()
            ? own(new RoutingDecision.Reply(487, "Request Terminated"))
            : BestResponse.of(failures);
    // A 503 from us would say that this proxy is out of order, for every request.
    server.respond(
        best.getStatusCode() == 503
            ? own(new RoutingDecision.Reply(500, "Next Hop Unavailable"))
            : best);
  }

  private SIPResponse own(RoutingDecision.Reply reply) {
    return relay.wire().response(request, reply);
  }
}
