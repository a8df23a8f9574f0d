package dev.proxychain.proxy.locate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Listeners;
import dev.proxychain.proxy.transport.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** RFC 3263 section 4. Nothing is sent to the addresses that it finds. */
class PeerResolverTest {
  private static final String[] HOSTS = {
    "pbx 600 A 192.0.2.9", "a 600 A 192.0.2.1", "b 600 A 192.0.2.2", "c 600 A 192.0.2.3"
  };

  private final ZoneServer zone = new ZoneServer();
  private Peer peer;

  @AfterEach
  void stop() {
    zone.close();
  }

  private void zoneHas(String... lines) throws IOException {
    zone.holds(Stream.concat(Stream.of(HOSTS), Stream.of(lines)).toArray(String[]::new));
  }

  private PeerResolver resolved(String url, Transport... transports) {
    var own = new InetSocketAddress("192.0.2.100", 5060);
    var listeners = new Listeners(Stream.of(transports).map(t -> Listener.at(t, own)).toList());
    peer = new Peer(Endpoint.parsePeer(url));
    var dns =
        new NameServers(
            List.of(zone.address()), host -> new InetAddress[] {InetAddress.getLoopbackAddress()});
    var resolver = new PeerResolver(peer, listeners, dns);
    resolver.resolve();
    return resolver;
  }

  private List<String> order(String callId) {
    return peer.flowsFor(callId).stream().map(Flow::toString).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "sip:pbx.test, UDP TCP TLS, tls://192.0.2.1:7001",
    "sip:pbx.test, UDP TCP, tcp://192.0.2.2:7002",
    "sip:pbx.test, UDP, udp://192.0.2.3:7003",
    "sips:pbx.test, UDP TLS, tls://192.0.2.1:7001",
    "sip:pbx.test:5070, UDP TLS, udp://192.0.2.9:5070",
    "udp://pbx.test, UDP TLS, udp://192.0.2.3:7003",
    "tls://pbx.test, UDP TLS, tls://192.0.2.1:7001",
    "tcp://pbx.test, TCP, tcp://192.0.2.9:5060",
    "udp://pbx.test:5060, UDP, udp://192.0.2.9:5060",
    "sip:a.test, UDP TLS, udp://192.0.2.1:5060",
    "sips:a.test, UDP TLS, tls://192.0.2.1:5061",
    "sip:b.test, UDP TCP, tcp://192.0.2.2:7004",
    "sips:b.test, TCP TLS, tls://192.0.2.2:5061"
  })
  void whatTheUrlLeavesOpenComesFromDns(String url, String listeners, String expected)
      throws IOException {
    zoneHas(
        "pbx 600 NAPTR 10 10 s SIP+D2S \"\" _sip._sctp.pbx",
        "pbx 600 NAPTR 20 10 u SIP+D2U \"!.*!sip:x@c.test!\" .",
        "pbx 600 NAPTR 50 90 S sips+d2t \"\" _sips._tcp.pbx",
        "pbx 600 NAPTR 90 10 s SIP+D2T \"\" elsewhere",
        "pbx 600 NAPTR 90 20 s SIP+D2U \"\" _sip._udp.pbx",
        "_sips._tcp.pbx 600 SRV 0 0 7001 a",
        "elsewhere 600 SRV 0 0 7002 b",
        "_sip._udp.pbx 600 SRV 0 0 7003 c",
        "_sip._tcp.b 600 SRV 0 0 7004 b");

    resolved(
        url, Stream.of(listeners.split(" ", -1)).map(Transport::valueOf).toArray(Transport[]::new));

    assertThat(order("call")).containsExactly(expected);
  }

  @Test
  void callsAreSharedByWeightWithinTheBestPriorityAndKeepTheirOrder() throws IOException {
    zoneHas(
        "_sip._udp.pbx 600 SRV 10 75 5060 a",
        "_sip._udp.pbx 600 SRV 10 25 5060 b",
        "_sip._udp.pbx 600 SRV 10 0 5061 b",
        "_sip._udp.pbx 600 SRV 20 1000 5060 c");
    resolved("udp://pbx.test", Transport.UDP);
    List<List<String>> orders = IntStream.range(0, 4000).mapToObj(n -> order(n + "@x")).toList();

    assertThat(orders).allMatch(order -> order.indexOf("udp://192.0.2.3:5060") == 3);
    assertThat(orders.stream().filter(order -> order.get(0).contains(".1:")).count())
        .isBetween(2900L, 3100L);
    assertThat(orders.stream().filter(order -> order.get(0).endsWith("5061")).count())
        .isLessThan(5);
    // As after a restart, with the records in another order.
    resolved("udp://pbx.test", Transport.UDP);
    assertThat(IntStream.range(0, 4000).mapToObj(n -> order(n + "@x"))).isEqualTo(orders);
  }

  @Test
  void serversWithoutWeightsShareEvenly() throws IOException {
    zoneHas("_sip._udp.pbx 600 SRV 0 0 5060 a", "_sip._udp.pbx 600 SRV 0 0 5060 b");
    resolved("udp://pbx.test", Transport.UDP);

    assertThat(IntStream.range(0, 4000).filter(n -> order("" + n).get(0).contains(".1:")).count())
        .isBetween(1900L, 2100L);
  }

  @ParameterizedTest
  @CsvSource({"7, 600, 7", "600, 9, 9", "0, 600, 1", "99999, 99999, 3600"})
  void answerLastsAsLongAsItsShortestRecord(int srv, int address, int seconds) throws IOException {
    zone.holds(
        "_sip._udp.pbx " + srv + " SRV 0 0 5060 a",
        "a " + address + " A 192.0.2.1",
        "a 99999 AAAA 2001:db8::1");

    assertThat(resolved("udp://pbx.test", Transport.UDP).resolve()).hasSeconds(seconds);
  }

  @ParameterizedTest
  @CsvSource({".*", "SRV .*", "A a.test."})
  void outageKeepsTheLastGoodAnswerAndIsAskedAboutSoon(String failing) throws IOException {
    zoneHas("_sip._udp.pbx 600 SRV 1 0 7001 a", "_sip._udp.pbx 600 SRV 2 0 7002 b");
    PeerResolver resolver = resolved("udp://pbx.test", Transport.UDP);

    zone.fails(failing);
    resolver.resolve();
    assertThat(resolver.resolve()).isEqualTo(Duration.ofSeconds(5));
    assertThat(order("call")).containsExactly("udp://192.0.2.1:7001", "udp://192.0.2.2:7002");

    zone.fails("");
    zoneHas("_sip._udp.pbx 600 SRV 1 0 7003 c");
    resolver.resolve();
    assertThat(order("call")).containsExactly("udp://192.0.2.3:7003");
  }

  @Test
  void addressIsUsedIfTheServerCannotAnswerForSrv() throws IOException {
    zoneHas();
    zone.fails("SRV .*");
    resolved("udp://pbx.test", Transport.UDP);

    assertThat(order("call")).containsExactly("udp://192.0.2.9:5060");
  }

  @ParameterizedTest
  @CsvSource({".", "nowhere"})
  void srvRecordThatLeadsNowhereDoesNotFallBackToTheAddress(String target) throws IOException {
    zoneHas("_sip._udp.pbx 600 SRV 0 0 5060 " + target);
    resolved("udp://pbx.test", Transport.UDP);

    assertThat(order("call")).isEmpty();
  }

  @Test
  void srvRecordThatNamesThisProxyIsLeftOut() throws IOException {
    zoneHas("_sip._udp.pbx 600 SRV 0 0 5060 edge", "edge 600 A 192.0.2.100");
    resolved("udp://pbx.test", Transport.UDP);

    assertThat(order("call")).containsExactly("udp://192.0.2.9:5060");
  }

  @Test
  void nameInTheHostsFileAsksNoServer() {
    resolved("udp://localhost", Transport.UDP);

    assertThat(order("call")).containsExactly("udp://127.0.0.1:5060");
    assertThat(zone.questions()).isEmpty();
  }

  @Test
  void onlyTheBestServersOfAHugeAnswerAreKept() throws IOException {
    zoneHas(
        IntStream.rangeClosed(1, 20)
            .mapToObj(n -> "_sip._udp.pbx 600 SRV " + n + " 0 " + n + " a")
            .toArray(String[]::new));
    resolved("udp://pbx.test", Transport.UDP);

    assertThat(order("call")).hasSize(16).endsWith("udp://192.0.2.1:16");
  }
}
