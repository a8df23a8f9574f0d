package dev.proxychain.proxy.locate;

import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.proxy.transport.Transport;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Whom the proxy may connect to: the peers that the operator has named, those that it trusts, and
 * the fixed contacts of trunks. It never connects to a phone. Thread-safe.
 */
public final class Connectable {
  private static final int MAX_NAMES = 4096;

  // What a sender's certificate said, which must hold again when we connect to it.
  private final RecentMap<InetSocketAddress, String> certifiedNames = new RecentMap<>(MAX_NAMES);
  private final Peers peers;
  private volatile Predicate<Flow> isTrunkContact = flow -> false;

  public Connectable(Peers peers) {
    this.peers = peers;
  }

  public void allow(Trunks trunks) {
    isTrunkContact = trunks::isContact;
  }

  /**
   * Gives a peer that has connected to us a way back that outlasts the connection: to the port in
   * its Via (RFC 3261 section 18.2.2). Any other sender is returned as it is.
   */
  public Sender withWayBack(Sender sender) {
    Flow source = sender.source();
    boolean plain = source.transport() == Transport.TCP || source.transport() == Transport.TLS;
    if (!plain || source.connection() == Flow.NONE) {
      return sender;
    }
    var listening = new InetSocketAddress(source.remote().getAddress(), sender.listeningPort());
    var back = new Flow(source.listener(), listening, source.connection());
    if (back.isLoopback()
        || !(peers.trusted().contains(sender)
            || peers.flowTo(sender).connection() == Flow.NONE
            || isTrunkContact.test(back))) {
      return sender;
    }
    sender.names().stream()
        .min(Comparator.comparing(name -> !peers.trusted().hasName(name)))
        .ifPresent(name -> certifiedNames.put(listening, name));
    return new Sender(source, back, sender.listeningPort(), sender.names());
  }

  /**
   * Returns what to connect to for a flow that has no connection, or null if that is not allowed.
   */
  public @Nullable Endpoint endpointAt(Flow flow) {
    InetSocketAddress remote = flow.remote();
    var address =
        new Endpoint(flow.transport(), IpAddresses.asHost(remote.getAddress()), remote.getPort());
    Endpoint named = peers.endpointAt(flow.withConnection(Flow.NONE));
    if (named != null) {
      return named;
    }
    boolean byAddress = peers.trusted().contains(remote.getAddress()) || isTrunkContact.test(flow);
    if (flow.transport() == Transport.TCP) {
      return byAddress || isUdpPeer(remote) ? address : null;
    }
    String name = certifiedNames.get(remote);
    if (flow.transport() != Transport.TLS || (name == null && !byAddress)) {
      return null;
    }
    return name == null ? address : new Endpoint(Transport.TLS, name, remote.getPort());
  }

  /** Returns whether this TCP flow may stand in for UDP. A cluster keeps to its one transport. */
  public boolean takesLargeRequests(Flow flow) {
    return endpointAt(flow) != null
        && peers.members().all().stream()
            .noneMatch(one -> one.flow().remote().equals(flow.remote()));
  }

  // Whoever listens on UDP listens on TCP at the same port (RFC 3261 section 18.2.1).
  private boolean isUdpPeer(InetSocketAddress remote) {
    return peers.all().stream()
        .flatMap(peer -> peer.flows().stream())
        .anyMatch(flow -> flow.transport() == Transport.UDP && flow.remote().equals(remote));
  }
}
