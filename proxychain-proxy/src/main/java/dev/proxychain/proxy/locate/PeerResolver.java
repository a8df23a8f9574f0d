package dev.proxychain.proxy.locate;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.NAPTRRecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.SRVRecord;
import org.xbill.DNS.TextParseException;
import org.xbill.DNS.Type;

/** Finds one peer's servers (RFC 3263 section 4). It blocks, so it never runs on a worker. */
final class PeerResolver {
  private static final Logger log = LoggerFactory.getLogger(PeerResolver.class);
  private static final int MAX_NAPTR_RECORDS = 8;
  private static final int MAX_SERVERS = 16;
  private static final int MAX_ADDRESSES = 16;

  /** A transport as NAPTR and SRV name it, with the one that we prefer first. */
  private enum Service {
    TLS(Transport.TLS, "SIPS+D2T", "_sips._tcp."),
    TCP(Transport.TCP, "SIP+D2T", "_sip._tcp."),
    UDP(Transport.UDP, "SIP+D2U", "_sip._udp.");

    final Transport transport;
    final String naptr;
    final String srvPrefix;

    Service(Transport transport, String naptr, String srvPrefix) {
      this.transport = transport;
      this.naptr = naptr;
      this.srvPrefix = srvPrefix;
    }
  }

  private record SrvName(Transport transport, Name name) {}

  private final Peer peer;
  private final Endpoint endpoint;
  private final Listeners listeners;
  private DnsAnswers answers;
  private @Nullable String lastProblem;

  PeerResolver(Peer peer, Listeners listeners, NameServers dns) {
    this.peer = peer;
    this.endpoint = peer.endpoint();
    this.listeners = listeners;
    this.answers = new DnsAnswers(dns);
  }

  /** Brings the peer up to date, and returns how long that lasts. */
  Duration resolve() {
    answers = answers.nextRound();
    InetAddress literal = IpAddresses.literal(endpoint.host());
    try {
      String problem = literal == null ? resolveName() : useAddresses(List.of(literal));
      report(answers.failure() == null ? problem : answers.failure());
    } catch (TextParseException e) {
      report("DNS allows no such name");
    }
    return answers.lifetime();
  }

  /** Returns what is wrong, or null. A name that leads nowhere keeps the servers that it had. */
  private @Nullable String resolveName() throws TextParseException {
    Name domain = Name.fromString(endpoint.host(), Name.root);
    boolean refused = false;
    for (SrvName service : srvNames(domain)) {
      List<SRVRecord> records = answers.records(service.name, Type.SRV, SRVRecord.class);
      List<SRVRecord> offered =
          records.stream().filter(srv -> !srv.getTarget().equals(Name.root)).toList();
      refused |= offered.size() < records.size();
      List<Server> servers = serversOf(offered, service.transport);
      if (!offered.isEmpty() && servers.isEmpty()) {
        return "no target of " + service.name + " has an address that a --listen can reach";
      }
      // A domain's records often name its edge, which is this proxy, and its address the PBX.
      servers.removeIf(server -> server.flows().stream().anyMatch(this::isOwn));
      if (!servers.isEmpty()) {
        use(servers);
        return null;
      }
    }
    if (refused) {
      use(List.of());
      return "its SRV record says that it has no SIP service";
    }
    return useAddresses(answers.addresses(domain, endpoint.host()));
  }

  /** Returns where to look for SRV records, best first (section 4.1). */
  private List<SrvName> srvNames(Name domain) throws TextParseException {
    List<SrvName> names = new ArrayList<>();
    if (endpoint.discovery() == Endpoint.Discovery.ADDRESS || NameServers.isInHostsFile(domain)) {
      return names;
    }
    List<Service> usable = Stream.of(Service.values()).filter(this::isUsable).toList();
    if (endpoint.discovery() == Endpoint.Discovery.NAPTR) {
      answers.records(domain, Type.NAPTR, NAPTRRecord.class).stream()
          .filter(naptr -> naptr.getFlags().equalsIgnoreCase("s") && naptr.getRegexp().isEmpty())
          .sorted(
              comparingInt(NAPTRRecord::getOrder)
                  .thenComparingInt(NAPTRRecord::getPreference)
                  .thenComparing(naptr -> naptr.getService())
                  .thenComparing(NAPTRRecord::getReplacement))
          .flatMap(
              naptr ->
                  usable.stream()
                      .filter(service -> service.naptr.equalsIgnoreCase(naptr.getService()))
                      .map(service -> new SrvName(service.transport, naptr.getReplacement())))
          .limit(MAX_NAPTR_RECORDS)
          .forEach(names::add);
    }
    if (names.isEmpty()) {
      for (Service service : usable) {
        names.add(new SrvName(service.transport, Name.fromString(service.srvPrefix + domain)));
      }
    }
    return names;
  }

  private boolean isUsable(Service service) {
    boolean anyTransport =
        endpoint.discovery() == Endpoint.Discovery.NAPTR && endpoint.transport() != Transport.TLS;
    return anyTransport
        ? listeners.all().stream().anyMatch(own -> own.transport() == service.transport)
        : service.transport == endpoint.transport();
  }

  // Sorted throughout, since DNS rotates its answers, and a stateless CANCEL must follow its
  // INVITE.
  private List<Server> serversOf(List<SRVRecord> records, Transport transport) {
    List<Server> servers = new ArrayList<>();
    records.stream()
        .filter(srv -> srv.getPort() != 0)
        .sorted(
            comparingInt(SRVRecord::getPriority)
                .thenComparing(SRVRecord::getTarget)
                .thenComparingInt(SRVRecord::getPort))
        .limit(MAX_SERVERS)
        .forEach(
            srv -> {
              List<InetAddress> addresses = answers.addresses(srv.getTarget());
              addresses.sort(comparing(IpAddresses::asHost));
              List<Flow> flows = flowsTo(addresses, transport, srv.getPort());
              String name = srv.getTarget().canonicalize() + ":" + srv.getPort();
              if (!flows.isEmpty()) {
                servers.add(new Server(name, srv.getPriority(), srv.getWeight(), flows));
              }
            });
    return servers;
  }

  private boolean isOwn(Flow flow) {
    InetSocketAddress remote = flow.remote();
    return flow.isLoopback()
        || listeners.hasSentBy(IpAddresses.asHost(remote.getAddress()), remote.getPort());
  }

  private void use(List<Server> servers) {
    List<Flow> before = peer.flows();
    peer.servedBy(servers);
    if (!peer.flows().equals(before) && !servers.isEmpty()) {
      log.info("DNS leads {} to {}", endpoint.host(), peer.flows());
    }
  }

  private @Nullable String useAddresses(List<InetAddress> addresses) {
    List<Flow> flows = flowsTo(addresses, endpoint.transport(), endpoint.port());
    if (flows.isEmpty()) {
      return addresses.isEmpty()
          ? "it has no address"
          : "no --listen has its transport and IP version";
    }
    // The system's order is kept, but not its rotation.
    if (!Set.copyOf(flows).equals(Set.copyOf(peer.flows()))) {
      peer.resolvedTo(flows);
    }
    return null;
  }

  private void report(@Nullable String problem) {
    if (problem != null && !problem.equals(lastProblem)) {
      String meanwhile = peer.flows().isEmpty() ? "" : ". Using " + peer.flows();
      log.warn("Cannot find {}: {}{}", endpoint.host(), problem, meanwhile);
    } else if (problem == null && lastProblem != null) {
      log.info("Found {} again", endpoint.host());
    }
    lastProblem = problem;
  }

  private List<Flow> flowsTo(List<InetAddress> addresses, Transport transport, int port) {
    return addresses.stream()
        .map(address -> new InetSocketAddress(address, port))
        .flatMap(remote -> listenerFor(transport, remote).map(at -> new Flow(at, remote)).stream())
        .limit(MAX_ADDRESSES)
        .toList();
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
