package dev.proxychain.proxy.transaction;

import static java.util.Objects.requireNonNull;

import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.transport.Flow;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the responses to one request, and absorbs its retransmissions (RFC 3261 section 17.2). */
public abstract sealed class ServerTransaction extends Transaction
    permits InviteServerTransaction, NonInviteServerTransaction {
  // Both are dropped with the final response, after which it lives on for up to 32 s.
  private @Nullable SipRequest request;
  private @Nullable Consumer<List<String>> onCancel;
  private byte @Nullable [] lastResponse;
  private int heldByUser;

  ServerTransaction(
      TransactionLayer layer,
      long id,
      Flow back,
      TransactionBudget.Share share,
      SipRequest request) {
    super(layer, id, back, share);
    this.request = request;
    holdBytes(request.heapBytes());
  }

  /**
   * Takes a response from the proxy core. One that the present state has no use for is discarded.
   */
  public abstract void respond(int status, byte[] response);

  /** Takes the request again. */
  public abstract void onRetransmission();

  /** Takes an ACK. Returns false for the ACK of a 2xx, which is the proxy core's to forward. */
  public boolean absorbsAck() {
    return false;
  }

  /** Returns what it is charged to, as its branches must be. */
  public final TransactionBudget.Share share() {
    return share;
  }

  /** Returns whether it has had its final response. */
  public final boolean isAnswered() {
    return request == null;
  }

  /** Sets what a CANCEL does as long as there is no final response. */
  public final void onCancel(Consumer<List<String>> action) {
    onCancel = action;
  }

  /** Takes a CANCEL, by its values of Reason. */
  public final void cancel(List<String> reasons) {
    if (onCancel != null) {
      onCancel.accept(reasons);
    }
  }

  /** Counts what its user holds for it besides the request, until the final response. */
  public final void holdAlso(long bytes) {
    heldByUser = Math.toIntExact(bytes);
    if (request != null) {
      holdBytes(
          request.heapBytes() + heldByUser + (lastResponse == null ? 0 : lastResponse.length));
    }
  }

  final void sendTrying() {
    sendProvisional(requireNonNull(request).trying());
  }

  final void sendProvisional(byte[] response) {
    lastResponse = response;
    holdAlso(heldByUser);
    resend();
  }

  /** Keeps nothing from now on but the response to repeat, if there is one. */
  final void keepOnly(byte @Nullable [] response) {
    request = null;
    onCancel = null;
    lastResponse = response;
    holdBytes(response == null ? 0 : response.length);
  }

  /** A transport error changes no state (RFC 6026 section 8.8), so none is asked for. */
  final void resend() {
    if (lastResponse != null) {
      layer.transport.send(flow, lastResponse);
    }
  }

  @Override
  final long leastCharge() {
    return layer.budget.serverBytes;
  }

  @Override
  final void unlist() {
    layer.servers.remove(id);
    layer.budget.servers.decrementAndGet();
  }
}
