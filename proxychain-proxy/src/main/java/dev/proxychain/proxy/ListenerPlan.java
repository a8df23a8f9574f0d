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

/** Opens the listeners that the operator asked for, and those that the peers need. */
final class ListenerPlan {
  private final Transports transports;
  private final List<Advertised> advertised;
  private final List<Listener> opened = new ArrayList<>();

  private ListenerPlan(Transports transports, List<Advertised> advertised) {
    this.transports = transports;
    this.advertised = advertised;
  }

  static Listeners open(
      List<Endpoint> wanted, List<Advertised> advertised, Peers peers, Transports transports)
      throws IOException {
    var plan = new ListenerPlan(transports, advertised);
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
    opened.add(transports.bind(transport, address, bound -> describe(transport, bound, outside)));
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
    InetAddress literal = IpAddresses.literal(peer.host());
    List<Listener> reaching =
        opened.stream()
            .filter(l -> literal == null || IpAddresses.sameFamily(literal, l.bound().getAddress()))
            .toList();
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
}
