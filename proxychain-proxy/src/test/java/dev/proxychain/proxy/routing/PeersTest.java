package dev.proxychain.proxy.routing;

import static dev.proxychain.proxy.routing.RouterRig.address;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Transport;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PeersTest {
  private static final Listener TLS = Listener.at(Transport.TLS, address("192.0.2.1", 5061));
  private static final Endpoint SBC = Endpoint.parse("tls://sbc.example.org:5061");
  private static final Flow TO_SBC = new Flow(TLS, address("10.3.0.1", 5061));

  private static Peers routingEverythingTo(Endpoint peer, Flow flow, String... trusted) {
    var peers = new Peers(List.of(), Map.of("*", List.of(peer)), new TrustList(List.of(trusted)));
    peers.all().forEach(only -> only.resolvedTo(List.of(flow)));
    return peers;
  }

  @Test
  void trustedNameCountsOnlyForItsOwnFlowAndOnlyOverTls() {
    Peers overTls = routingEverythingTo(SBC, TO_SBC, "sbc.example.org");
    Flow plain = RouterRig.udp("10.3.0.1", 5060);
    Peers overUdp =
        routingEverythingTo(Endpoint.parse("udp://sbc.example.org"), plain, "sbc.example.org");

    assertThat(overTls.isTrusted(TO_SBC)).isTrue();
    assertThat(overTls.isTrusted(new Flow(TLS, address("203.0.113.66", 5061)))).isFalse();
    assertThat(overUdp.isTrusted(plain)).isFalse();
  }

  @Test
  void routeForEveryDomainLeavesOutOurOwn() {
    Peers peers = routingEverythingTo(SBC, TO_SBC);

    var realm = new Realm("example.com", List.of());
    assertThat(peers.routeFor(realm, "example.net", false)).hasSize(1);
    assertThat(peers.routeFor(realm, "example.com", true)).isNull();
  }

  @Test
  void singleAddressTrustsNoNeighbourAndNoName() {
    var list = new TrustList(List.of("10.0.0.2", "10.0.0.4/32"));

    assertThat(List.of(1, 2, 3, 4, 5))
        .filteredOn(last -> list.contains(IpAddresses.literal("10.0.0." + last)))
        .containsExactly(2, 4);
    assertThat(list.hasNames()).isFalse();
  }
}
