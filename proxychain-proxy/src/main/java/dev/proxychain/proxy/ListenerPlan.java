package dev.proxychain.proxy;

import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.proxy.transport.Transports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Opens the listeners that the operator asked for, and those that the peers need. */
final class ListenerPlan {
  /** Opens a socket, as {@link Transports#bind} does. */
  interface Binder {
    /** Opens none, for trying the settings. */
    Binder PRETEND = (transport, address, describe) -> describe.apply(address);

    Listener bind(
        Transport transport,
        InetSocketAddress address,
        Function<InetSocketAddress, Listener> describe)
        throws IOException;
  }

  private final Binder binder;
  private final List<Advertised> advertised;
  private final List<Listener> opened = new ArrayList<>();

  private ListenerPlan(Binder binder, List<Advertised> advertised) {
    this.binder = binder;
    this.advertised = advertised;
  }

  static Listeners open(
      List<Endpoint> wanted, List<Advertised> advertised, Peers peers, Binder binder)
      throws IOException {
    var plan = new ListenerPlan(binder, advertised);
    for (Endpoint endpoint : wanted) {
      plan.open(endpoint.transport(), new InetSocketAddress(resolve(endpoint), endpoint.port()));
    }
    for (Peer peer : peers.all()) {
      plan.provideFor(peer.endpoint());
    }
    return new Listeners(plan.opened);
  }

  private static InetAddress resolve(Endpoint endpoint) throws IOException {
    try {
      return InetAddress.getByName(endpoint.host());
    } catch (UnknownHostException e) {
      throw new IOException("The host of " + endpoint + " is unknown. Check its spelling.", e);
    }
  }

  private void open(Transport transport, InetSocketAddress address) throws IOException {
    Optional<Advertised> outside =
        advertised.stream().filter(name -> name.fits(address.getAddress())).findFirst();
    if (outside.isEmpty() && address.getAddress().isAnyLocalAddress()) {
      throw new IllegalArgumentException(
          "To listen on every address, add --advertise with the one that phones reach");
    }
    opened.add(binder.bind(transport, address, bound -> describe(transport, bound, outside)));
  }

  // An advertised port stands for the first listener's port, and for others of the same number.
  private Listener describe(
      Transport transport, InetSocketAddress bound, Optional<Advertised> outside) {
    if (outside.isEmpty()) {
      return Listener.at(transport, bound);
    }
    boolean mapped =
        outside.get().port() != 0
            && (opened.isEmpty() || opened.get(0).bound().getPort() == bound.getPort());
    return new Listener(
        transport, bound, outside.get().host(), mapped ? outside.get().port() : bound.getPort());
  }

  /** A peer needs a listener of its own kind, for Via and Record-Route to name. */
  private void provideFor(Endpoint peer) throws IOException {
    List<Listener> reaching = ofFamily(peer, opened);
    if (reaching.stream().anyMatch(listener -> listener.transport() == peer.transport())) {
      return;
    }
    // RFC 3261 section 18.2.1: whoever listens on UDP listens on TCP at the same port.
    Optional<Listener> udp = reaching.stream().filter(l -> !l.transport().isStream()).findFirst();
    if (peer.transport() != Transport.TCP || udp.isEmpty()) {
      throw new IllegalArgumentException(
          "To reach %s, add a --listen with its transport and IP version".formatted(peer));
    }
    open(Transport.TCP, udp.get().bound());
  }

  /** Fails unless the listeners of a running proxy can reach these peers. */
  static void requireReach(Listeners listeners, Peers peers) {
    for (Peer peer : peers.all()) {
      Endpoint at = peer.endpoint();
      if (ofFamily(at, listeners.all()).stream().noneMatch(l -> l.transport() == at.transport())) {
        throw new IllegalArgumentException(
            "To reach %s, restart with a --listen of its transport and IP version".formatted(at));
      }
    }
  }

  private static List<Listener> ofFamily(Endpoint peer, List<Listener> listeners) {
    InetAddress literal = IpAddresses.literal(peer.host());
    return listeners.stream()
        .filter(l -> literal == null || IpAddresses.sameFamily(literal, l.bound().getAddress()))
        .toList();
  }
}
