package dev.proxychain.proxy.transaction;

import static java.util.Objects.requireNonNull;

import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.transport.Flow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one request until it is answered, and passes its responses up (RFC 3261 section 17.1). */
public abstract sealed class ClientTransaction extends Transaction
    permits InviteClientTransaction, NonInviteClientTransaction {
  /** The transaction user. After a final response, a time-out or an error it hears nothing more. */
  public interface User {
    /** For a request whose outcome changes nothing. */
    User NOBODY =
        new User() {
          @Override
          public void onResponse(SipResponse response) {}

          @Override
          public void onTimeout() {}

          @Override
          public void onTransportError() {}
        };

    void onResponse(SipResponse response);

    /** Timer B or F has fired, or a cancelled INVITE got no final response. */
    void onTimeout();

    void onTransportError();
  }

  // Both are dropped with the final response, after which it lives on for up to 32 s.
  private @Nullable User user;
  private byte @Nullable [] request;

  ClientTransaction(
      TransactionLayer layer,
      long id,
      Flow flow,
      TransactionBudget.Share share,
      byte[] request,
      User user) {
    super(layer, id, flow, share);
    this.request = request;
    this.user = user;
  }

  /**
   * Takes a response. Returns false for a further 2xx to an INVITE, which the proxy core forwards
   * without its response context (RFC 6026 section 8.4).
   */
  public abstract boolean receive(SipResponse response);

  /**
   * Cancels an INVITE that has no final response. Other requests cannot be cancelled.
   *
   * @param reasons the values of Reason (RFC 3326)
   */
  public void cancel(List<String> reasons) {}

  @Override
  final void start() {
    retransmitUntilTimeout();
    sendRequest();
  }

  final void sendRequest() {
    layer.transport.send(
        flow, requireNonNull(request), () -> layer.worker.execute(this::onTransportError));
  }

  /** RFC 3261 section 17.1.4. */
  private void onTransportError() {
    if (user != null) {
      User last = finish();
      destroy();
      last.onTransportError();
    }
  }

  /** Timers B and F, which the user hears of; or D, K and M, when it has heard all. */
  @Override
  final void onStateTimeout() {
    timeOut();
  }

  final void timeOut() {
    User last = user == null ? null : finish();
    destroy();
    if (last != null) {
      last.onTimeout();
    }
  }

  final boolean isPending() {
    return user != null;
  }

  final User user() {
    return requireNonNull(user);
  }

  /** Lets go of the request and of the user, whom it returns for the last news. */
  final User finish() {
    User last = user();
    user = null;
    request = null;
    holdBytes(0);
    layer.budget.pendingClients.decrementAndGet();
    return last;
  }

  @Override
  final long leastCharge() {
    return isPending() ? layer.budget.pendingClientBytes : 0;
  }

  @Override
  final void unlist() {
    layer.clients.remove(id);
  }
}
