package dev.proxychain.proxy.transaction;

import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.MessageSender;
import io.netty.util.collection.LongObjectHashMap;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One worker's transactions (RFC 3261 section 17). Only that worker calls it. */
public final class TransactionLayer {
  final MessageSender transport;
  final Executor worker;
  final TimerWheel wheel;
  final Timers timers;
  final TransactionBudget budget;
  final LongObjectHashMap<ServerTransaction> servers = new LongObjectHashMap<>();
  final LongObjectHashMap<ClientTransaction> clients = new LongObjectHashMap<>();
  final TransactionIds ids = new TransactionIds();

  /** Creates a layer that hears of transport errors through {@code worker}. */
  public TransactionLayer(
      MessageSender transport,
      Executor worker,
      TimerWheel wheel,
      Timers timers,
      TransactionBudget budget) {
    this.transport = transport;
    this.worker = worker;
    this.wheel = wheel;
    this.timers = timers;
    this.budget = budget;
  }

  public TimerWheel wheel() {
    return wheel;
  }

  public Timers timers() {
    return timers;
  }

  public TransactionBudget budget() {
    return budget;
  }

  public @Nullable ServerTransaction server(long id) {
    return servers.get(id);
  }

  public @Nullable ClientTransaction client(SipResponse response) {
    return clients.get(ids.client(response, response.via().branch(), response.sequenceMethod()));
  }

  /**
   * Starts the transaction of a request that has none yet, and whose responses go along {@code
   * back}.
   */
  public ServerTransaction startServer(
      long id, SipRequest request, Flow back, TransactionBudget.Share share) {
    ServerTransaction transaction =
        request.is("INVITE")
            ? new InviteServerTransaction(this, id, back, share, request)
            : new NonInviteServerTransaction(this, id, back, share, request);
    budget.servers.incrementAndGet();
    servers.put(id, transaction);
    transaction.start();
    return transaction;
  }

  /** Sends a request whose top Via is ours, with this branch. */
  public ClientTransaction startClient(
      SipRequest request,
      String branch,
      Flow flow,
      TransactionBudget.Share share,
      ClientTransaction.User user) {
    long id = ids.client(request, branch, request.method());
    // The user holds the request as it came, and may outlast its server transaction.
    return start(
        request.is("INVITE")
            ? new InviteClientTransaction(this, id, flow, share, request, branch, user)
            : new NonInviteClientTransaction(this, id, flow, share, request.encode(), user),
        2 * request.heapBytes());
  }

  ClientTransaction start(ClientTransaction transaction, long heapBytes) {
    // A request that comes again after its server transaction has ended gets the same branch.
    ClientTransaction earlier = clients.get(transaction.id);
    if (earlier != null) {
      earlier.timeOut();
    }
    budget.pendingClients.incrementAndGet();
    clients.put(transaction.id, transaction);
    transaction.holdBytes(heapBytes);
    transaction.start();
    return transaction;
  }
}
