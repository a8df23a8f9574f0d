package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.proxy.transport.Transport;
import java.net.InetAddress;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The servers that the operator has named: upstreams, static routes and trusted peers. */
public final class Peers {
  private final Members members = new Members();
  private volatile PeerPlan plan;

  public Peers(List<Endpoint> upstreams, Map<String, List<Endpoint>> routes, TrustList trusted) {
    this(new Routes(upstreams, routes), Map.of(), trusted);
  }

  /** Takes the routes of all realms, and those that come first for some. */
  public Peers(Routes general, Map<String, Routes> ofRealms, TrustList trusted) {
    this(new PeerPlan(general, ofRealms, trusted, Map.of()));
  }

  private Peers(PeerPlan plan) {
    this.plan = plan;
  }

  /** Returns other routes, in which each peer that stays keeps its addresses and its health. */
  public Peers changedTo(Routes general, Map<String, Routes> ofRealms, TrustList trusted) {
    return new Peers(new PeerPlan(general, ofRealms, trusted, plan.all));
  }

  /** Puts those in force, all at once. */
  public void become(Peers next) {
    plan = next.plan;
  }

  TrustList trusted() {
    return plan.trusted;
  }

  public Collection<Peer> all() {
    return Collections.unmodifiableCollection(plan.all.values());
  }

  /** Returns the other proxies of the cluster, which are not among {@link #all}. */
  public Members members() {
    return members;
  }

  /** Returns all whose health is watched. */
  List<Peer> probed() {
    return Stream.concat(all().stream(), members.all().stream().map(Member::peer)).toList();
  }

  /** Returns those of all realms. */
  public List<Peer> upstreams() {
    return plan.upstreams;
  }

  /** Returns where a realm's requests go. With none, this proxy is its registrar. */
  public List<Peer> upstreamsOf(Realm realm) {
    List<Peer> own = plan.tableOf(realm).upstreams;
    return own.isEmpty() ? plan.general.upstreams : own;
  }

  /** Returns the next hops of all static routes. */
  public List<Peer> routeTargets() {
    return plan.tables().flatMap(RoutingTable::routeTargets).distinct().toList();
  }

  /** Returns the peer that this flow leads to. The proxy opens connections to nobody else. */
  public @Nullable Peer at(Flow flow) {
    Member member = members.at(flow);
    return plan.all.values().stream()
        .filter(p -> p.flows().contains(flow))
        .findFirst()
        .orElse(member == null ? null : member.peer());
  }

  /** Returns the peer's address as the operator wrote it, or null if this flow leads to none. */
  public @Nullable Endpoint endpointAt(Flow flow) {
    Peer peer = at(flow);
    return peer == null ? null : peer.endpoint();
  }

  /** Returns the flow by which to reach the sender later: ours to it, if it is a named peer. */
  public Flow flowTo(Sender sender) {
    Flow flow = recognise(plan.all.values(), sender);
    if (flow != null) {
      return flow;
    }
    Member member = members.of(sender);
    return member != null ? member.flow() : sender.reply();
  }

  public boolean isTrusted(Sender sender) {
    return isUpstream(sender) || plan.trusted.contains(sender);
  }

  /** Returns whether what we send along this flow stays among those whom we trust. */
  public boolean isTrusted(Flow flow) {
    Peer peer = at(flow);
    Set<String> names =
        peer != null && flow.transport() == Transport.TLS
            ? Set.of(peer.endpoint().certifiedName())
            : Set.of();
    return flow.isLoopback() || members.at(flow) != null || isTrusted(Sender.of(flow, names));
  }

  public boolean isUpstream(Sender sender) {
    return recognise(plan.upstreams, sender) != null;
  }

  public boolean isUpstreamOf(Realm realm, Sender sender) {
    return recognise(upstreamsOf(realm), sender) != null;
  }

  /** Returns the realms whose own upstream the sender is; none if it is trusted for all. */
  public List<String> realmsOf(Sender sender) {
    if (plan.byRealm.isEmpty()
        || recognise(plan.general.upstreams, sender) != null
        || plan.trusted.contains(sender)) {
      return List.of();
    }
    return plan.byRealm.entrySet().stream()
        .filter(realm -> recognise(realm.getValue().upstreams, sender) != null)
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * Returns whether the sender is the next hop of a prefix route. A carrier may send from any port,
   * but on loopback the address is every program's.
   */
  public boolean isCarrier(Sender sender) {
    InetAddress host = sender.source().remote().getAddress();
    return recognise(plan.carriers, sender) != null
        || (!host.isLoopbackAddress()
            && !isUpstream(sender)
            && plan.carriers.stream()
                .flatMap(peer -> peer.flows().stream())
                .anyMatch(flow -> flow.remote().getAddress().equals(host)));
  }

  /** Returns the static route's next hops, or null if this domain has no such route. */
  public @Nullable List<Peer> routeFor(Realm realm, String domain, boolean ours) {
    List<Peer> hops = plan.tableOf(realm).routeFor(domain);
    if (hops == null) {
      hops = plan.general.routeFor(domain);
    }
    return hops != null || ours ? hops : routeFor(realm, Routes.ANY_DOMAIN, true);
  }

  public boolean hasCarriers() {
    return !plan.carriers.isEmpty();
  }

  /** Returns the realm's own route for any of a number's spellings, or a general one, or null. */
  public @Nullable CarrierRoute carrierFor(Realm realm, List<String> spellings) {
    CarrierRoute own = plan.tableOf(realm).carrierFor(spellings);
    return own != null ? own : plan.general.carrierFor(spellings);
  }

  private static @Nullable Flow recognise(Collection<Peer> peers, Sender sender) {
    for (Peer peer : peers) {
      Flow flow = peer.recognise(sender);
      if (flow != null) {
        return flow;
      }
    }
    return null;
  }
}
