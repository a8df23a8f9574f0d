package dev.proxychain.proxy.jain;

import dev.proxychain.proxy.forward.TransactionKey;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Worker;
import gov.nist.javax.sip.EventWrapper;
import gov.nist.javax.sip.ReleaseReferencesStrategy;
import gov.nist.javax.sip.SipStackImpl;
import gov.nist.javax.sip.message.SIPResponse;
import gov.nist.javax.sip.stack.SIPTransaction;
import java.util.EventObject;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A JAIN-SIP stack that runs transactions and nothing else. Messages are matched to them here: the
 * stack's own matching trusts the branch alone, and scans every transaction for each CANCEL.
 */
final class TransactionStack extends SipStackImpl {
  // An answered INVITE absorbs retransmissions for 64 T1 (RFC 6026 section 7.1).
  private static final int SECONDS_AFTER_ANSWER = 32;

  private final Map<TransactionKey, ServerLeg> servers = new ConcurrentHashMap<>();
  private final Map<String, ClientLeg> clients = new ConcurrentHashMap<>();
  private final Wire wire;
  private long heapBytes;

  TransactionStack(Worker thread, Wire wire) {
    this.wire = wire;
    setTimer(new SipThreadTimer(thread));
    setConnectionLingerTimer(SECONDS_AFTER_ANSWER);
    setReleaseReferencesStrategy(ReleaseReferencesStrategy.None);
    // No events are delivered, and the thread for them ends only once an event has woken it.
    getEventScanner().forceStop();
    getEventScanner().addEvent(new EventWrapper(new EventObject(this), null));
  }

  /** What one transaction adds to {@link #heapBytes}, until it is removed. */
  final class Charge {
    private long bytes;
    private boolean ended;

    void set(long now) {
      if (!ended) {
        heapBytes += now - bytes;
        bytes = now;
      }
    }

    void end() {
      set(0);
      ended = true;
    }
  }

  /** Returns an estimate of what the transactions hold. */
  long heapBytes() {
    return heapBytes;
  }

  int serverCount() {
    return servers.size();
  }

  int clientCount() {
    return clients.size();
  }

  @Nullable ServerLeg server(TransactionKey key) {
    return servers.get(key);
  }

  ServerLeg openServer(TransactionKey key, ProxiedRequest request, Flow back) {
    var leg = new ServerLeg(this, wire, key, back);
    leg.begin(request);
    servers.put(key, leg);
    return leg;
  }

  @Nullable ClientLeg client(SIPResponse response) {
    return clients.get(response.getTransactionId());
  }

  ClientLeg openClient(ProxiedRequest request, Flow flow, ClientLeg.Observer observer) {
    var leg = new ClientLeg(this, wire, request, flow, observer);
    ClientLeg replaced = clients.put(request.message().getTransactionId(), leg);
    if (replaced != null) {
      replaced.charge.end();
    }
    leg.send();
    return leg;
  }

  @Override
  public void removeTransaction(SIPTransaction ended) {
    if (ended instanceof ServerLeg leg) {
      servers.remove(leg.key(), leg);
      leg.charge.end();
      return;
    }
    ClientLeg leg = clients.get(ended.getTransactionId());
    if (leg != null && leg.runs(ended)) {
      clients.remove(ended.getTransactionId());
      leg.charge.end();
    }
  }

  /** JAIN-SIP's own sleeps for a second, and keeps a closed proxy on the heap until its turn. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize"})
  protected void finalize() {}
}
