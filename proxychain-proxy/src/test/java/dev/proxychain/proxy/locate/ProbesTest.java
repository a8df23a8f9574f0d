package dev.proxychain.proxy.locate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Transport;
import dev.proxychain.testing.TextRequest;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProbesTest {
  private static final Flow PBX =
      new Flow(
          Listener.at(Transport.UDP, new InetSocketAddress("192.0.2.100", 5060)),
          new InetSocketAddress("192.0.2.1", 5060));

  private final Peers peers =
      new Peers(
          List.of(Endpoint.parse("udp://pbx.test")),
          Map.of("*", List.of(Endpoint.parse(PBX.toString()))),
          new TrustList(List.of()));
  private final List<String> sent = new ArrayList<>();
  private final Probes probes =
      new Probes(
          peers,
          (flow, probe, failed) ->
              sent.add(new TextRequest(new String(probe, UTF_8)).headers("Call-ID").get(0)));

  @BeforeEach
  void resolve() {
    peers.all().forEach(peer -> peer.resolvedTo(List.of(PBX)));
  }

  private void rounds(int count) {
    for (int n = 0; n < count; n++) {
      probes.nextRound();
    }
  }

  private void assertUp(boolean up) {
    assertThat(peers.all()).hasSize(2).allMatch(peer -> peer.isUp(PBX) == up);
  }

  @Test
  void addressIsDownAfterTwoIntervalsOfSilenceOrA503UnderEachOfItsNames() {
    rounds(2);
    assertThat(sent).hasSize(2);
    assertUp(true);
    rounds(1);
    assertUp(false);
    probes.onResponse(sent.get(2), 405);
    assertUp(true);
    rounds(1);
    probes.onResponse(sent.get(3), 503);
    assertUp(false);
    // One that drains still answers in the calls that it has.
    probes.onAnswer(PBX, 200);
    assertUp(false);
  }

  @Test
  void peerThatIgnoresProbesIsJudgedByItsRequests() {
    rounds(3);
    probes.onAnswer(PBX, 503);
    assertUp(false);
    probes.onAnswer(PBX, 100);
    rounds(5);
    assertUp(true);
    probes.onSilence(PBX);
    assertUp(false);
    probes.onAnswer(PBX, 200);
    assertUp(true);
  }
}
