package dev.proxychain.proxy.locate;

import dev.proxychain.internal.log.Causes;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transport;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks up the peers' addresses. It blocks, so it never runs on a worker. */
public final class PeerResolver {
  private static final Logger log = LoggerFactory.getLogger(PeerResolver.class);

  /** A source of addresses. */
  public interface Dns {
    InetAddress[] lookUp(String host) throws UnknownHostException;
  }

  private final Listeners listeners;
  private final Dns dns;

  public PeerResolver(Listeners listeners, Dns dns) {
    this.listeners = listeners;
    this.dns = dns;
  }

  /** Brings a peer's flows up to date. It keeps the old ones if its name does not resolve. */
  public void resolve(Peer peer) {
    Endpoint endpoint = peer.endpoint();
    InetAddress literal = IpAddresses.literal(endpoint.host());
    List<Flow> flows = new ArrayList<>();
    try {
      for (InetAddress address :
          literal == null ? dns.lookUp(endpoint.host()) : new InetAddress[] {literal}) {
        var remote = new InetSocketAddress(address, endpoint.port());
        listenerFor(endpoint.transport(), remote).ifPresent(at -> flows.add(new Flow(at, remote)));
      }
    } catch (UnknownHostException e) {
      log.warn("Cannot find {}: {}", endpoint, Causes.describe(e));
      return;
    }
    if (flows.isEmpty()) {
      log.warn("No --listen has the transport and IP version of {}", endpoint);
    } else if (!Set.copyOf(flows).equals(Set.copyOf(peer.flows()))) {
      // Only then, since DNS rotates its answers, and a stateless CANCEL must follow its INVITE.
      peer.resolvedTo(flows);
    }
  }

  /** Of several listeners, prefers the one on the address that the routing table would use. */
  private Optional<Listener> listenerFor(Transport transport, InetSocketAddress remote) {
    List<Listener> fitting =
        listeners.all().stream()
            .filter(listener -> listener.transport() == transport)
            .filter(l -> IpAddresses.sameFamily(l.bound().getAddress(), remote.getAddress()))
            .toList();
    InetAddress local = fitting.size() > 1 ? localAddressToward(remote) : null;
    return fitting.stream()
        .filter(listener -> listener.bound().getAddress().equals(local))
        .findFirst()
        .or(() -> fitting.stream().findFirst());
  }

  // Connecting a UDP socket sends nothing.
  private static @Nullable InetAddress localAddressToward(InetSocketAddress remote) {
    try (var socket = new DatagramSocket()) {
      socket.connect(remote);
      return socket.getLocalAddress();
    } catch (SocketException | UncheckedIOException noRoute) {
      return null;
    }
  }
}
