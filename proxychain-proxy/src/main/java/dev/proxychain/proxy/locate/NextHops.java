package dev.proxychain.proxy.locate;

import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.transport.Flow;
import java.util.ArrayList;
import java.util.List;

/** Puts the addresses of a route's peers in the order in which to try them. Thread-safe. */
public final class NextHops {
  private static final int MAX_DETOURS = 32_768;

  // Where a request went that passed over its first choice. If that recovers meanwhile, a
  // retransmission, CANCEL or ACK must still follow the request (RFC 3263 section 4.4).
  private final RecentMap<Long, Flow> detours = new RecentMap<>(MAX_DETOURS);

  /** Returns them by peer, priority and weight, with those that are down as the last resort. */
  public List<Flow> inOrder(List<Peer> peers, SipRequest request) {
    List<Flow> only = peers.get(0).flows();
    if (peers.size() == 1 && only.size() == 1) {
      return only;
    }
    List<Flow> flows = new ArrayList<>();
    int up = 0;
    boolean passedOver = false;
    for (Peer peer : peers) {
      for (Flow flow : peer.flowsFor(request.callId())) {
        boolean isUp = peer.isUp(flow);
        passedOver |= isUp && up == 0 && !flows.isEmpty();
        flows.add(isUp ? up++ : flows.size(), flow);
      }
    }
    long transaction =
        ((long) request.callId().hashCode() << Integer.SIZE) + request.via().branch().hashCode();
    Flow earlier = detours.get(transaction);
    if (earlier != null && flows.remove(earlier)) {
      flows.add(0, earlier);
    } else if (passedOver && !request.followsInvite()) {
      detours.put(transaction, flows.get(0));
    }
    return flows;
  }
}
