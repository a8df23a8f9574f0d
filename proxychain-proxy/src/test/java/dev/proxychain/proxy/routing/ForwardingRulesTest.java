package dev.proxychain.proxy.routing;

import static dev.proxychain.proxy.routing.RouterRig.ALICE;
import static dev.proxychain.proxy.routing.RouterRig.BOB;
import static dev.proxychain.proxy.routing.RouterRig.BOBS_CONTACT;
import static dev.proxychain.proxy.routing.RouterRig.PBX;
import static dev.proxychain.proxy.routing.RouterRig.SPARE_PBX;
import static dev.proxychain.proxy.routing.RouterRig.STRANGER;
import static dev.proxychain.proxy.routing.RouterRig.TRUSTED;
import static dev.proxychain.proxy.routing.RouterRig.edge;
import static dev.proxychain.proxy.routing.RouterRig.invite;
import static dev.proxychain.proxy.routing.RouterRig.registrar;
import static dev.proxychain.proxy.routing.RouterRig.request;
import static dev.proxychain.proxy.routing.RouterRig.udp;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.Header;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.locate.TrustList;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.IpAddresses;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.testing.TextRequest;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** RFC 3261 sections 16.3, 16.6 and 16.11. */
class ForwardingRulesTest {
  private final RouterRig rig = registrar();
  private final RouterRig restarted = registrar();

  @Test
  void maxForwardsIsCountedDownSuppliedAndEnforced() {
    assertThat(rig.forwarded(invite(), TRUSTED).headers("Max-Forwards")).containsExactly("69");
    assertThat(
            rig.forwarded(invite().replace("Max-Forwards: 70\r\n", ""), TRUSTED)
                .headers("Max-Forwards"))
        .containsExactly("70");
    assertThat(rig.refusal(invite().replace("Forwards: 70", "Forwards: 0"), TRUSTED))
        .isEqualTo(483);
  }

  @Test
  void unknownSchemesAndExtensionsAndMismatchedMethodsAreRefused() {
    assertThat(rig.refusal(request("INVITE", "alice", "http://example.com"), TRUSTED))
        .isEqualTo(416);
    assertThat(rig.rule(invite().with("Proxy-Require", "a, b"), TRUSTED))
        .isEqualTo(
            new RoutingDecision.Reply(
                    420, "Bad Extension", List.of(new Header("Unsupported", "a, b")))
                .because(Reason.UNSUPPORTED));
    assertThat(rig.refusal(invite().replace("1 INVITE", "1 ACK"), TRUSTED)).isEqualTo(400);
    assertThat(rig.refusal(invite().with("Route", "<sip:a"), TRUSTED)).isEqualTo(400);
  }

  @Test
  void optionsIsAnsweredOnlyForTheProxyItself() {
    assertThat(rig.refusal(request("OPTIONS", "x", "sip:192.0.2.1:5060"), STRANGER)).isEqualTo(200);
    assertThat(rig.refusal(request("OPTIONS", "x", "sip:bob@192.0.2.1"), STRANGER)).isEqualTo(407);
  }

  @Test
  void requestThatComesBackUnchangedIsALoop() {
    TextRequest sent = rig.forwarded(request("INVITE", "alice", "sip:1@example.net"), TRUSTED);
    assertThat(rig.refusal(sent, TRUSTED)).isEqualTo(482);
    assertThat(rig.destinations(sent.replace("sip:1@example.net", "sip:bob@example.com"), TRUSTED))
        .containsExactly(BOB);
  }

  @Test
  void sipsNeverLeavesTls() {
    assertThat(rig.refusal(request("INVITE", "alice", "sips:bob@example.com"), TRUSTED))
        .isEqualTo(480);
  }

  @Test
  void forkingSharesOutMaxBreadth() {
    var phone = new Target(BOB, BOBS_CONTACT, List.of(), RouterRig.BOBS_OWNER);
    rig.registered.put("sip:bob@example.com", List.of(phone, phone, phone));
    assertThat(rig.forwarded(invite(), TRUSTED).headers("Max-Breadth")).containsExactly("20");
    assertThat(rig.refusal(invite().with("Max-Breadth", "2"), TRUSTED)).isEqualTo(440);
  }

  @Test
  void upstreamThatIsDownComesLast() {
    RouterRig edge = edge();
    edge.peers.upstreams().get(0).markUp(PBX, false);
    assertThat(edge.destinations(invite(), TRUSTED)).containsExactly(SPARE_PBX, PBX);
  }

  @Test
  void cancelGetsTheBranchOfItsInvite() {
    String invite = branchOf(rig.call());
    TextRequest cancel = request("CANCEL", "alice", "sip:bob@example.com");
    assertThat(branchOf(rig.forwarded(cancel, ALICE))).isEqualTo(invite);
    assertThat(branchOf(rig.forwarded(cancel.replace("bKcall", "bKother"), ALICE)))
        .isNotEqualTo(invite);
  }

  @Test
  void responseGoesBackOnlyByOurMac() throws MalformedException {
    String branch = branchOf(rig.call());
    String ok = rig.call().text().replaceFirst("INVITE \\S+ SIP/2.0", "SIP/2.0 200 OK");

    assertThat(wayBackAfterARestart(ok)).isEqualTo(ALICE);
    assertThat(wayBackAfterARestart(ok.replace("Call-ID: call-1", "Call-ID: call-2"))).isNull();
    assertThat(wayBackAfterARestart(ok.replace("CSeq: 1", "CSeq: 2"))).isNull();
    for (int length = 0; length < branch.length(); length++) {
      assertThat(wayBackAfterARestart(ok.replace(branch, branch.substring(0, length)))).isNull();
    }
  }

  private Flow wayBackAfterARestart(String response) throws MalformedException {
    return restarted
        .tokens
        .branches()
        .wayBack((SipResponse) SipMessage.parse(response.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({"198.51.100.1, 5070, 5070", "198.51.100.1, 0, 5060", "192.168.1.10, 5070, 40001"})
  void repliesGoToTheSourceAddress(String viaHost, int viaPort, int port) {
    boolean viaNamesSource = IpAddresses.spells(viaHost, ALICE.remote().getAddress());

    assertThat(Sender.of(ALICE, Set.of(), viaPort, viaNamesSource).reply())
        .isEqualTo(udp("198.51.100.1", port));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[::]", "[::1]", "[fe80::]", "[2001:db8::1:0:0:1]", "[1:0:2:3:4:5:6:7]"})
  void ipv6IsWrittenInItsShortForm(String host) {
    assertThat(IpAddresses.asHost(IpAddresses.literal(host))).isEqualTo(host);
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.0.0.0/33", "10.0.0", "10.0.0.256", "::1/129", "*.example.com", ""})
  void mistypedTrustIsRefused(String entry) {
    assertThatThrownBy(() -> new TrustList(List.of(entry))).hasMessageContaining("Cannot trust");
  }

  private static String branchOf(TextRequest sent) {
    String via = sent.headers("Via").get(0);
    return via.substring(via.indexOf("branch=") + "branch=".length());
  }
}
