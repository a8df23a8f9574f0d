package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.proxy.transport.Transport;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The servers that the operator has named: upstreams, static routes and trusted peers. */
public final class Peers {
  /** The domain of the static route for every domain that is not ours and has no route. */
  public static final String ANY_DOMAIN = "*";

  private final List<Peer> upstreams;
  private final Map<String, List<Peer>> routes = new HashMap<>();
  private final Map<Endpoint, Peer> all = new LinkedHashMap<>();
  private final TrustList trusted;

  /** Takes the upstreams, and each domain's next hops, in the order in which to try them. */
  public Peers(List<Endpoint> upstreams, Map<String, List<Endpoint>> routes, TrustList trusted) {
    this.upstreams = peersAt(upstreams);
    routes.forEach((domain, hops) -> this.routes.put(Syntax.lowerCase(domain), peersAt(hops)));
    this.trusted = trusted;
  }

  private List<Peer> peersAt(List<Endpoint> endpoints) {
    return endpoints.stream().distinct().map(at -> all.computeIfAbsent(at, Peer::new)).toList();
  }

  public Collection<Peer> all() {
    return Collections.unmodifiableCollection(all.values());
  }

  public List<Peer> upstreams() {
    return upstreams;
  }

  /** Returns the next hops of all static routes. */
  public List<Peer> routeTargets() {
    return routes.values().stream().flatMap(List::stream).distinct().toList();
  }

  /** Returns the peer that this flow leads to. The proxy opens connections to nobody else. */
  public @Nullable Peer at(Flow flow) {
    return all.values().stream().filter(p -> p.flows().contains(flow)).findFirst().orElse(null);
  }

  /** Returns the peer's address as the operator wrote it, or null if this flow leads to none. */
  public @Nullable Endpoint endpointAt(Flow flow) {
    Peer peer = at(flow);
    return peer == null ? null : peer.endpoint();
  }

  /** Returns the flow by which to reach the sender later: ours to it, if it is a named peer. */
  public Flow flowTo(Sender sender) {
    Flow flow = recognise(all.values(), sender);
    return flow != null ? flow : sender.reply();
  }

  public boolean isTrusted(Sender sender) {
    return isUpstream(sender) || trusted.contains(sender);
  }

  /** Returns whether what we send along this flow stays among those whom we trust. */
  public boolean isTrusted(Flow flow) {
    Peer peer = at(flow);
    Set<String> names =
        peer != null && flow.transport() == Transport.TLS
            ? Set.of(peer.endpoint().certifiedName())
            : Set.of();
    return flow.isLoopback() || isTrusted(Sender.of(flow, names));
  }

  public boolean isUpstream(Sender sender) {
    return recognise(upstreams, sender) != null;
  }

  /** Returns the static route's next hops, or null if this domain has no such route. */
  public @Nullable List<Peer> routeFor(String domain, boolean ours) {
    List<Peer> hops = routes.get(domain);
    return hops != null || ours ? hops : routes.get(ANY_DOMAIN);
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
