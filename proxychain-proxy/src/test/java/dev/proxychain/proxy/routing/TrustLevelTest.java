package dev.proxychain.proxy.routing;

import static dev.proxychain.proxy.routing.RouterRig.ALICE;
import static dev.proxychain.proxy.routing.RouterRig.BOB;
import static dev.proxychain.proxy.routing.RouterRig.BOBS_CONTACT;
import static dev.proxychain.proxy.routing.RouterRig.GATEWAY;
import static dev.proxychain.proxy.routing.RouterRig.PBX;
import static dev.proxychain.proxy.routing.RouterRig.SPARE_PBX;
import static dev.proxychain.proxy.routing.RouterRig.STRANGER;
import static dev.proxychain.proxy.routing.RouterRig.TCP;
import static dev.proxychain.proxy.routing.RouterRig.TRUSTED;
import static dev.proxychain.proxy.routing.RouterRig.UDP;
import static dev.proxychain.proxy.routing.RouterRig.edge;
import static dev.proxychain.proxy.routing.RouterRig.invite;
import static dev.proxychain.proxy.routing.RouterRig.registrar;
import static dev.proxychain.proxy.routing.RouterRig.request;
import static dev.proxychain.proxy.routing.RouterRig.udp;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.testing.TextRequest;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** For each trust level outside a dialog: where it lets a request go, and where it does not. */
class TrustLevelTest {
  private static final String PAI = "P-Asserted-Identity";
  private static final String ELSEWHERE = "<sip:203.0.113.9;lr>";

  private final RouterRig registrar = registrar();
  private final RouterRig edge = edge();

  @Test
  void authenticatedUserGoesByTheOperatorsRoutes() {
    TextRequest abroad = request("INVITE", "alice", "sip:100@example.net");
    assertThat(registrar.destinations(registrar.signed("alice", invite(), ALICE), ALICE))
        .containsExactly(BOB);
    assertThat(registrar.destinations(registrar.signed("alice", abroad, ALICE), ALICE))
        .containsExactly(GATEWAY);
    assertThat(edge.destinations(edge.signed("alice", invite(), ALICE), ALICE))
        .containsExactly(PBX, SPARE_PBX);
  }

  @Test
  void authenticatedUserCannotChooseARoute() {
    TextRequest anywhere =
        request("INVITE", "alice", "sip:100@203.0.113.9").with("Route", ELSEWHERE);
    assertThat(registrar.refusal(registrar.signed("alice", anywhere, ALICE), ALICE)).isEqualTo(404);
    assertThat(edge.forwarded(edge.signed("alice", anywhere, ALICE), ALICE).headers("Route"))
        .isEmpty();
  }

  @Test
  void userWhoIsNotEntitledToFromIsRefused() {
    assertThat(edge.refusal(edge.signed("mallory", invite(), ALICE), ALICE)).isEqualTo(403);
  }

  @Test
  void authenticatedAddressReplacesWhatThePhoneAsserts() {
    TextRequest boastful =
        invite()
            .replace(
                "<sip:alice@example.com>", "<sip:alice@192.0.2.1;VerStat=TN-Validation-Passed>")
            .with(PAI, "<sip:boss@example.com>")
            .with("Remote-Party-ID", "<sip:boss@example.com>")
            .with("Proxy-Authorization", "Digest username=\"x\", realm=\"other\"");
    TextRequest sent = edge.forwarded(edge.signed("alice", boastful, ALICE), ALICE);

    assertThat(sent.headers(PAI)).containsExactly("<sip:alice@example.com>");
    assertThat(sent.text()).doesNotContain("boss").doesNotContainIgnoringCase("verstat");
    assertThat(sent.headers("Proxy-Authorization")).singleElement().asString().contains("other");
  }

  @Test
  void anonymousCallerIsAssertedByItsAccount() {
    TextRequest anonymous = invite().replace("alice@example.com", "anonymous@anonymous.invalid");
    assertThat(edge.forwarded(edge.signed("alice", anonymous, ALICE), ALICE).headers(PAI))
        .containsExactly("<sip:alice@example.com>");
  }

  @Test
  void privateIdentityGoesOnlyToTrustedPeers() {
    TextRequest shy = invite().with("Privacy", "header;id");
    assertThat(edge.forwarded(edge.signed("alice", shy, ALICE), ALICE).headers(PAI)).hasSize(1);
    assertThat(registrar.forwarded(registrar.signed("alice", shy, ALICE), ALICE).headers(PAI))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<sip:+15550100;verstat=TN-Validation-Passed@example.org>",
        "<sip:+15550100@example.org;%76erstat=TN-Validation-Passed>",
        "<sip:+15550100@example.org> ; verstat = \"TN-Validation-Passed\""
      })
  void verstatIsRemovedHoweverItIsWritten(String from) {
    TextRequest message = request("MESSAGE", "alice", "sip:bob@example.com");
    TextRequest sent =
        edge("INVITE").forwarded(message.replace("<sip:alice@example.com>", from), STRANGER);
    assertThat(sent.headers("From").get(0).replace(" ", ""))
        .isEqualTo("<sip:+15550100@example.org>;tag=a1");
  }

  @Test
  void removingVerstatCannotChangeTheAddressThatWasChecked() throws MalformedException {
    String twoFaced =
        "\"x;verstat=\\\" <sip:alice@example.com>;p=\" <sip:mallory@example.com>"
            + ";q=\";r=;verstat=\\\"a\";verstat=x";
    TextRequest register =
        TextRequest.of("REGISTER", "mallory", "r")
            .replace("To: <sip:mallory@example.com>", "To: " + twoFaced);

    TextRequest sent = edge.forwarded(edge.signed("mallory", register, STRANGER), STRANGER);

    NameAddress to = NameAddress.parse(sent.headers("To").get(0));
    assertThat(to.uri()).isEqualTo("sip:mallory@example.com");
    assertThat(to.parameter("verstat")).isNull();
  }

  @Test
  void trustedPeerGoesByTheRoutesAndKeepsItsAssertion() {
    TextRequest asserted = invite().with(PAI, "<tel:+15550100>").with("Route", ELSEWHERE);
    assertThat(registrar.forwarded(asserted, TRUSTED).headers(PAI))
        .containsExactly("<tel:+15550100>");
    assertThat(registrar.destinations(asserted, TRUSTED)).containsExactly(BOB);
    assertThat(edge.destinations(request("INVITE", "pbx", "sip:1@example.net"), PBX))
        .containsExactly(GATEWAY);
    assertThat(edge.refusal(request("INVITE", "pbx", "sip:1@203.0.113.9"), PBX)).isEqualTo(404);
  }

  @Test
  void upstreamIsTrustedOnlyAtItsExactAddress() {
    TextRequest abroad = request("INVITE", "pbx", "sip:1@example.net");
    assertThat(edge.refusal(abroad, udp("10.0.0.1", 5061))).isEqualTo(407);
    assertThat(edge.refusal(abroad, new Flow(TCP, PBX.remote(), 1))).isEqualTo(407);
    assertThat(edge.refusal(abroad, GATEWAY)).isEqualTo(407);
    assertThat(edge.rule(abroad, Sender.of(udp("10.0.0.1", 9), Set.of(), 5060, true)))
        .isInstanceOf(RoutingDecision.Reply.class);
  }

  @Test
  void nameIsTrustedOnlyFromACertificate() {
    assertThat(registrar.rule(invite(), Sender.of(STRANGER, Set.of("sbc.example.org"))))
        .isInstanceOf(Admission.class);
    assertThat(registrar.rule(invite().replace("127.0.0.1:5070;", "sbc.example.org;"), STRANGER))
        .isInstanceOf(RoutingDecision.Reply.class);
  }

  @Test
  void pathLeadsOnlyATrustedPeerToThePhone() {
    TextRequest register = TextRequest.of("REGISTER", "bob", "r").with("Path", ELSEWHERE);
    List<String> path = edge.forwarded(edge.signed("bob", register, BOB), BOB).headers("Path");
    assertThat(path).hasSize(1);
    TextRequest call = request("INVITE", "pbx", BOBS_CONTACT).with("Route", path.get(0));

    assertThat(edge().destinations(call, SPARE_PBX)).containsExactly(BOB);
    assertThat(edge.refusal(call, STRANGER)).isEqualTo(407);
    assertThat(edge("BYE").destinations(call, STRANGER)).containsExactly(PBX, SPARE_PBX);
    assertThat(new RouterRig(List.of(PBX), false, "other key").refusal(call, PBX)).isEqualTo(403);
    assertThat(edge.refusal(call.replace("pcp2-", "pcp1-"), PBX)).isEqualTo(403);
    assertThat(edge.refusal(call.replace("pcp2-", "pcp3-"), PBX)).isEqualTo(403);
  }

  @Test
  void registerIsAlwaysAuthenticated() {
    TextRequest register = TextRequest.of("REGISTER", "bob", "r");
    assertThat(edge("INVITE").refusal(register, STRANGER)).isEqualTo(401);
    assertThat(registrar.refusal(register, TRUSTED)).isEqualTo(401);
    assertThat(edge("INVITE").refusal(register.replace("REGISTER", "register"), STRANGER))
        .isEqualTo(501);
    assertThat(registrar.rule(registrar.signed("bob", register, BOB), BOB))
        .isEqualTo(new RoutingDecision.Register(RouterRig.BOBS_OWNER, false, List.of()));
  }

  @Test
  void anotherDomainReachesOnlyRegisteredPhonesAndOnlyIfAllowed() {
    var open = new RouterRig(List.of(), true, "k");
    TextRequest foreign =
        invite()
            .replace("alice@example.com", "eve@example.org")
            .with(PAI, "<sip:boss@example.com>");

    assertThat(registrar.refusal(foreign, STRANGER)).isEqualTo(407);
    assertThat(open.destinations(foreign, STRANGER)).containsExactly(BOB);
    assertThat(open.forwarded(foreign, STRANGER).headers(PAI)).isEmpty();
    assertThat(
            open.refusal(
                foreign.replace("INVITE sip:bob@example.com", "INVITE sip:1@example.net"),
                STRANGER))
        .isEqualTo(407);
    assertThat(new RouterRig(List.of(PBX), true, "k").refusal(foreign, STRANGER)).isEqualTo(407);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sip:alice@EXAMPLE.com.",
        "sip:alice@sip.example.com:5080",
        "sip:alice@192.0.2.1",
        "tel:+15550100"
      })
  void ourOwnNamesAreNeverAnotherDomain(String from) {
    var open = new RouterRig(List.of(), true, "k");
    assertThat(open.refusal(invite().replace("sip:alice@example.com", from), STRANGER))
        .isEqualTo(407);
  }

  @Test
  void methodThatIsLeftOutReachesOnlyTheUpstreamOrAPhone() {
    TextRequest message = request("MESSAGE", "alice", "sip:bob@example.com");
    assertThat(registrar("INVITE").destinations(message, STRANGER)).containsExactly(BOB);
    assertThat(edge("INVITE").destinations(message, STRANGER)).containsExactly(PBX, SPARE_PBX);
    assertThat(edge("INVITE").forwarded(message.with(PAI, "<tel:+1>"), STRANGER).headers(PAI))
        .isEmpty();
    assertThat(edge("INVITE").refusal(request("MESSAGE", "alice", "sip:1@example.net"), STRANGER))
        .isEqualTo(403);
  }

  @Test
  void ackAndCancelReachOnlyTheUpstreamOrAPhone() {
    for (String method : List.of("ACK", "CANCEL")) {
      TextRequest routed = request(method, "alice", "sip:bob@example.com").with("Route", ELSEWHERE);
      assertThat(registrar.destinations(routed, STRANGER)).containsExactly(BOB);
      assertThat(edge.forwarded(routed, STRANGER).headers("Route")).isEmpty();
    }
    for (String uri : List.of("sip:1@example.net", "sip:1@203.0.113.9")) {
      assertThat(registrar.refusal(request("ACK", "alice", uri), STRANGER)).isIn(403, 404);
      assertThat(registrar.refusal(request("CANCEL", "alice", uri), STRANGER)).isIn(403, 404);
    }
  }

  @Test
  void spiralGoesOnOnlyWithOurMacAndFromOurAddress() {
    Target toBob = new Target(UDP.loopback(), "sip:bob@example.com", List.of(), Owner.NOBODY);
    registrar.registered.put("sip:desk@example.com", List.of(toBob));
    TextRequest toDesk = request("INVITE", "alice", "sip:desk@example.com");
    TextRequest spiral = registrar.forwarded(registrar.signed("alice", toDesk, ALICE), ALICE);

    assertThat(registrar.destinations(spiral, UDP.loopback())).containsExactly(BOB);
    assertThat(registrar.forwarded(spiral, UDP.loopback()).headers(PAI))
        .containsExactly("<sip:alice@example.com>");
    assertThat(registrar.refusal(spiral, STRANGER)).isEqualTo(407);
    assertThat(registrar.refusal(invite(), UDP.loopback())).isEqualTo(403);
    assertThat(
            registrar.refusal(
                spiral.replace("INVITE sip:bob@example.com", "INVITE sip:1@example.net"),
                UDP.loopback()))
        .isEqualTo(403);
  }

  @Test
  void onlyADatagramMayBeRepeated() {
    RouterRig rig = registrar();
    var connection = new Flow(TCP, ALICE.remote());
    TextRequest streamed = rig.signed("alice", invite(), connection);
    TextRequest datagram = rig.signed("alice", invite(), ALICE);

    assertThat(rig.destinations(streamed, connection)).containsExactly(BOB);
    assertThat(rig.refusal(streamed, connection)).isEqualTo(407);
    assertThat(rig.destinations(datagram, ALICE)).containsExactly(BOB);
    assertThat(rig.destinations(datagram, ALICE)).containsExactly(BOB);
  }

  @Test
  void callerWithOurCredentialsCannotPassAsAnotherDomain() {
    var rig = new RouterRig(List.of(), true, "k");
    TextRequest signed = rig.signed("alice", invite(), ALICE);

    assertThat(rig.refusal(signed.replace("alice@example.com>", "alice@example.org>"), ALICE))
        .isEqualTo(403);
  }
}
