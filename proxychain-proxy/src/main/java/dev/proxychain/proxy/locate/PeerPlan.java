package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.transport.Endpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** One reading of the operator's upstreams, routes and trust. It never changes. */
final class PeerPlan {
  final Map<Endpoint, Peer> all = new LinkedHashMap<>();
  final RoutingTable general;
  // By the realm's name in lower case.
  final Map<String, RoutingTable> byRealm = new TreeMap<>();
  final List<Peer> upstreams;
  final List<Peer> carriers;
  final TrustList trusted;

  /** Takes those of the {@code known} peers that the routes name, and makes the others. */
  PeerPlan(
      Routes general, Map<String, Routes> ofRealms, TrustList trusted, Map<Endpoint, Peer> known) {
    Function<List<Endpoint>, List<Peer>> peersAt =
        endpoints ->
            endpoints.stream()
                .distinct()
                .map(at -> all.computeIfAbsent(at, first -> known.getOrDefault(at, new Peer(at))))
                .toList();
    this.general = new RoutingTable(general, peersAt);
    ofRealms.forEach(
        (realm, routes) -> byRealm.put(Syntax.lowerCase(realm), new RoutingTable(routes, peersAt)));
    this.upstreams = tables().flatMap(table -> table.upstreams.stream()).distinct().toList();
    this.carriers = tables().flatMap(RoutingTable::carriers).distinct().toList();
    this.trusted = trusted;
  }

  Stream<RoutingTable> tables() {
    return Stream.concat(Stream.of(general), byRealm.values().stream());
  }

  RoutingTable tableOf(Realm realm) {
    return byRealm.isEmpty()
        ? general
        : byRealm.getOrDefault(Syntax.lowerCase(realm.name()), general);
  }
}
