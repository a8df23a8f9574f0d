package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.call.CallDecision;
import dev.proxychain.proxy.call.CallWatcher;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transaction.ClientTransaction;
import dev.proxychain.proxy.transaction.ServerTransaction;
import dev.proxychain.proxy.transaction.TransactionBudget;
import dev.proxychain.proxy.transaction.TransactionLayer;
import dev.proxychain.proxy.transport.Sender;
import org.jspecify.annotations.Nullable;

/** Sends admitted requests on through transactions (RFC 3261 section 16.2). */
public final class StatefulForwarder implements Forwarder {
  private static final RoutingDecision.Reply OK = new RoutingDecision.Reply(200, "OK");
  private static final RoutingDecision.Reply NO_TRANSACTION =
      RoutingDecision.Reply.refusal(Reason.NO_TRANSACTION, 481, "Call/Transaction Does Not Exist");

  // A trunk carries the calls of many, and may have seven eighths of a pool.
  private static final int PEER_WEIGHT = 7;
  private static final int MAX_REASONS = 4;
  private static final int MAX_REASON = 512;

  final TransactionLayer transactions;
  final Rewriter rewriter;
  final FilterRunner filter;
  final Replies replies;
  final LargeRequests largeRequests;
  final Failover failover;
  private final StatelessForwarder stateless;

  public StatefulForwarder(
      TransactionLayer transactions,
      Rewriter rewriter,
      FilterRunner filter,
      Replies replies,
      LargeRequests largeRequests,
      Failover failover,
      StatelessForwarder stateless) {
    this.largeRequests = largeRequests;
    this.transactions = transactions;
    this.rewriter = rewriter;
    this.filter = filter;
    this.replies = replies;
    this.failover = failover;
    this.stateless = stateless;
  }

  @Override
  public RoutingDecision.@Nullable Reply forward(SipRequest request, Admission admission, long id)
      throws MalformedException {
    if (!request.is("ACK")) {
      CallDecision decision = stateless.calls.track(request, admission);
      if (decision instanceof CallDecision.Refused refused) {
        return refused.reply();
      }
      ServerTransaction server =
          transactions.startServer(id, request, admission.sender().reply(), shareOf(admission));
      new ResponseContext(this, server, request, admission, (CallWatcher) decision).start();
    } else if (admission.forks()) {
      // With no token it is not known which phone answered. The others ignore it.
      for (Target target : admission.targets()) {
        stateless.forward(request.copy(), admission, target);
      }
    } else {
      stateless.forward(request, admission, admission.targets().get(0));
    }
    return null;
  }

  @Override
  public boolean absorb(SipRequest request, Sender sender, long id) {
    ServerTransaction transaction = transactions.server(id);
    if (request.is("CANCEL")) {
      // RFC 3261 section 16.10. A repeated CANCEL gets its answer afresh.
      replies.send(request, sender, transaction == null ? NO_TRANSACTION : OK);
      if (transaction != null) {
        // The branches keep them, outside any budget.
        transaction.cancel(
            request.headers("Reason").stream()
                .filter(reason -> reason.length() <= MAX_REASON)
                .limit(MAX_REASONS)
                .toList());
      }
      return true;
    }
    if (transaction == null) {
      return false;
    }
    if (request.is("ACK")) {
      return transaction.absorbsAck();
    }
    transaction.onRetransmission();
    return true;
  }

  @Override
  public boolean isRepeat(SipRequest request, long id) {
    return false;
  }

  @Override
  public boolean hasRoom(SipRequest request, Admission admission) {
    if (request.is("ACK")) {
      return true;
    }
    TransactionBudget.Share share = shareOf(admission);
    boolean betweenPeers =
        admission.trusted() && admission.targets().get(0).owner().account().isEmpty();
    return admission.isFromStranger()
        ? share.hasRoomForStranger()
        : share.hasRoom(betweenPeers ? PEER_WEIGHT : 1);
  }

  private TransactionBudget.Share shareOf(Admission admission) {
    return transactions.budget().shareOf(admission.party(), admission.dialog() != null);
  }

  @Override
  public @Nullable ClientTransaction transactionOf(SipResponse response) {
    return transactions.client(response);
  }

  /**
   * A late response to another method is dropped (RFC 4320 section 4.2). RFC 6026 would drop one to
   * an INVITE too, against forgery. Our branch has a MAC, so a call that rang before a restart can
   * still be answered.
   */
  @Override
  public boolean relaysWithoutTransaction(SipResponse response) {
    return response.sequenceMethod().equals("INVITE");
  }
}
