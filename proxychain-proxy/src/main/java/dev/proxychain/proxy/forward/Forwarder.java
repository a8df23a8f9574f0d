package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transaction.ClientTransaction;
import dev.proxychain.proxy.transport.Sender;
import org.jspecify.annotations.Nullable;

/** Sends admitted requests on, with transactions or without. Each worker has its own. */
public interface Forwarder {
  /**
   * Forwards a request that has been cleaned and filtered.
   *
   * @param id of its server transaction
   * @return the refusal of a call that is over a limit, or null if it has gone
   */
  RoutingDecision.@Nullable Reply forward(SipRequest request, Admission admission, long id)
      throws MalformedException;

  /** Returns whether this request belonged to a transaction, and needs nothing more. */
  boolean absorb(SipRequest request, Sender sender, long id);

  /** Returns whether this repeats an INVITE that has gone on, and that no transaction absorbs. */
  boolean isRepeat(SipRequest request, long id);

  /** Returns whether its party has room for the transactions that a request needs. */
  boolean hasRoom(SipRequest request, Admission admission);

  /** Returns the client transaction that a response belongs to, if there is one. */
  @Nullable ClientTransaction transactionOf(SipResponse response);

  /** Returns whether a response to a request of ours goes back although it has no transaction. */
  boolean relaysWithoutTransaction(SipResponse response);
}
