package dev.proxychain.proxy.forward;

import static java.util.Objects.requireNonNull;

import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transaction.ClientTransaction;
import dev.proxychain.proxy.transaction.TimerWheel;
import dev.proxychain.proxy.transaction.TransactionLayer;
import dev.proxychain.proxy.transport.Flow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request on its way to one target. Its timer is the wait for a first response before the next
 * target is tried, and from then on Timer C.
 */
final class Branch extends TimerWheel.Timer implements ClientTransaction.User {
  private static final RoutingDecision.Reply TIMEOUT =
      new RoutingDecision.Reply(408, "Request Timeout");

  private final TransactionLayer transactions;
  private final ResponseContext context;
  private final Target target;
  private final boolean resent;
  private @Nullable ClientTransaction transaction;
  private @Nullable SipRequest sent;
  private boolean movedToTcp;
  private boolean heardFrom;
  private boolean rung;
  private boolean cancelled;
  private boolean awaited = true;

  Branch(TransactionLayer transactions, ResponseContext context, Target target, boolean resent) {
    this.transactions = transactions;
    this.context = context;
    this.target = target;
    this.resent = resent;
  }

  Target target() {
    return target;
  }

  /** Returns whether it is a second try at its target, with an amended request. */
  boolean isResent() {
    return resent;
  }

  boolean isMovedToTcp() {
    return movedToTcp;
  }

  boolean hasRung() {
    return rung;
  }

  boolean isHeardFrom() {
    return heardFrom;
  }

  /** Returns whether the request's outcome still waits for this branch. */
  boolean isAwaited() {
    return awaited;
  }

  /** Sends the request. If {@code hasSuccessor}, silence makes it give way to the next target. */
  void start(SipRequest request, String id, Flow carrier, boolean hasSuccessor) {
    sent = request;
    movedToTcp = !carrier.equals(target.flow());
    transaction = transactions.startClient(request, id, carrier, context.share(), this);
    if (hasSuccessor) {
      transactions.wheel().start(this, transactions.timers().failover().toMillis());
    }
  }

  /** The CANCEL waits for a provisional response. The caller does not, since none may ever come. */
  void cancel(List<String> reasons) {
    if (context.isInvite() && !cancelled) {
      cancelled = true;
      awaited &= heardFrom;
      stopTimer();
      requireNonNull(transaction).cancel(reasons);
    }
  }

  @Override
  public void onResponse(SipResponse response) {
    response.removeTopVia();
    if (response.status() < 200) {
      onProvisional(response);
    } else if (response.status() < 300) {
      end();
      context.onSuccess(this, requireNonNull(sent), response);
    } else if (end()) {
      context.onFailure(this, response);
    }
  }

  private void onProvisional(SipResponse response) {
    boolean trying = response.status() == 100;
    if (!context.isInvite()) {
      stopTimer();
    } else if (!cancelled && !(heardFrom && (trying || !transactions.timers().ringingRestarts()))) {
      transactions.wheel().start(this, transactions.timers().ringing().toMillis());
    }
    heardFrom = true;
    rung |= !trying;
    if (!trying && awaited) {
      context.onProvisional(response);
    }
  }

  @Override
  public void onTimeout() {
    if (end()) {
      context.onFailure(this, TIMEOUT);
    }
  }

  @Override
  public void onTransportError() {
    if (end()) {
      context.onUnreachable(this);
    }
  }

  /**
   * Gives up on it. The transaction stays, to cancel a peer that was only slow, and to relay its
   * 2xx.
   */
  @Override
  protected void fire() {
    boolean wasAwaited = end();
    cancel(List.of());
    if (wasAwaited) {
      context.onFailure(this, TIMEOUT);
    }
  }

  /** Returns whether the outcome was waiting for this. */
  private boolean end() {
    boolean wasAwaited = awaited;
    awaited = false;
    stopTimer();
    return wasAwaited;
  }
}
