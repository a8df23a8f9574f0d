package dev.proxychain.proxy.jain;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.table.Heap;
import dev.proxychain.proxy.forward.EngineParts;
import dev.proxychain.proxy.forward.Forwarding;
import dev.proxychain.proxy.forward.Replies;
import dev.proxychain.proxy.forward.StatelessForwarding;
import dev.proxychain.proxy.forward.TransactionKey;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transport.Limits;
import dev.proxychain.proxy.transport.Sender;

/** Sends admitted requests on through transactions (RFC 3261 section 16.2). */
final class StatefulForwarding implements Forwarding<ProxiedRequest> {
  private final Relay relay;
  private final Replies replies;
  private final Limits limits;
  private final StatelessForwarding<ProxiedRequest> acks;

  StatefulForwarding(EngineParts parts, Relay relay, Replies replies) {
    this.relay = relay;
    this.replies = replies;
    this.limits = parts.limits();
    this.acks = new StatelessForwarding<>(parts, replies);
  }

  @Override
  public void forward(ProxiedRequest request, Admission admission, TransactionKey key)
      throws MalformedException {
    if (request.method().equals("ACK")) {
      // With no token it is not known which phone answered. The others ignore it.
      int receivers = admission.forks() ? admission.targets().size() : 1;
      for (Target target : admission.targets().subList(0, receivers)) {
        acks.forward(request.copy(), admission, target);
      }
    } else {
      ServerLeg server = relay.stack().openServer(key, request, admission.sender().reply());
      new ResponseContext(relay, server, request, admission).start();
    }
  }

  @Override
  public boolean absorb(ProxiedRequest request, Sender sender, TransactionKey key) {
    ServerLeg transaction = relay.stack().server(key);
    if (!request.method().equals("CANCEL")) {
      return transaction != null && transaction.absorb(request.message());
    }
    if (transaction == null) {
      replies.send(
          request, sender, new RoutingDecision.Reply(481, "Call/Transaction Does Not Exist"));
    } else {
      replies.send(request, sender, new RoutingDecision.Reply(200, "OK"));
      transaction.cancel();
    }
    return true;
  }

  @Override
  public boolean isFull(boolean inDialog) {
    long share = inDialog ? 2 : 1;
    return relay.stack().serverCount() >= share * limits.maxTransactions()
        || relay.stack().clientCount() >= share * limits.maxBranches()
        || relay.stack().heapBytes() >= Heap.part(inDialog ? 2 : 3);
  }

  @Override
  public boolean abort(ProxiedRequest request, TransactionKey key, RoutingDecision.Reply reply) {
    ServerLeg transaction = relay.stack().server(key);
    if (transaction == null || transaction.isAnswered()) {
      return false;
    }
    transaction.respond(relay.wire().response(request, reply));
    return true;
  }
}
