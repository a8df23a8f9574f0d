package dev.proxychain.proxy.locate;

import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An upstream, or the target of a static route. The proxy keeps its addresses and its health up to
 * date in the background, so that no request waits for DNS or a probe. Thread-safe.
 */
public final class Peer {
  private final Endpoint endpoint;
  private final String certifiedName;
  private final Set<Flow> down = ConcurrentHashMap.newKeySet();
  private volatile List<Server> servers = List.of();
  private volatile List<Flow> flows = List.of();

  public Peer(Endpoint endpoint) {
    this.endpoint = endpoint;
    this.certifiedName = endpoint.certifiedName();
  }

  public Endpoint endpoint() {
    return endpoint;
  }

  /** Returns a flow for each of its addresses; none while its name has never resolved. */
  public List<Flow> flows() {
    return flows;
  }

  /** Returns its flows by priority and weight, in an order that is always the same for one call. */
  List<Flow> flowsFor(String callId) {
    List<Server> known = servers;
    if (known.size() == 1) {
      return known.get(0).flows();
    }
    List<Server> sorted = new ArrayList<>(known);
    sorted.sort(
        Comparator.comparingInt(Server::priority).thenComparingDouble(one -> one.draw(callId)));
    return flowsOf(sorted);
  }

  public void resolvedTo(List<Flow> flows) {
    servedBy(List.of(new Server(endpoint.host(), 0, 0, List.copyOf(flows))));
  }

  synchronized void servedBy(List<Server> servers) {
    this.flows = flowsOf(servers);
    this.servers = List.copyOf(servers);
    down.retainAll(flows);
  }

  private static List<Flow> flowsOf(List<Server> servers) {
    Set<Flow> flows = new LinkedHashSet<>();
    servers.forEach(server -> flows.addAll(server.flows()));
    return List.copyOf(flows);
  }

  public boolean isUp(Flow flow) {
    return !down.contains(flow);
  }

  /** Records whether it answers at this address, and returns whether that is news. */
  public synchronized boolean markUp(Flow flow, boolean up) {
    return up ? down.remove(flow) : flows.contains(flow) && down.add(flow);
  }

  /** Returns our flow to this peer if it is the sender, and otherwise null. */
  @Nullable Flow recognise(Sender sender) {
    for (Flow flow : flows) {
      if ((flow.transport() == sender.source().transport() && isAt(flow.remote(), sender))
          || sender.source().isTcpTo(flow)) {
        return flow;
      }
    }
    return null;
  }

  // A connection that the peer opened comes from any port, so its Via has to name the right one.
  private boolean isAt(InetSocketAddress address, Sender sender) {
    InetSocketAddress source = sender.source().remote();
    boolean sameHost = source.getAddress().equals(address.getAddress());
    boolean samePort = sender.listeningPort() == address.getPort();
    return switch (sender.source().transport()) {
      case WS, WSS -> false;
      case UDP -> source.equals(address);
      case TCP -> source.equals(address) || (sameHost && samePort);
      case TLS ->
          sender.names().contains(certifiedName)
              && sameHost
              && (samePort || source.equals(address));
    };
  }
}
