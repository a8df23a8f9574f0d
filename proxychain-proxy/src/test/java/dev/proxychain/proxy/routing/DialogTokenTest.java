package dev.proxychain.proxy.routing;

import static dev.proxychain.proxy.routing.RouterRig.ALICE;
import static dev.proxychain.proxy.routing.RouterRig.BOB;
import static dev.proxychain.proxy.routing.RouterRig.BOBS_CONTACT;
import static dev.proxychain.proxy.routing.RouterRig.PBX;
import static dev.proxychain.proxy.routing.RouterRig.STRANGER;
import static dev.proxychain.proxy.routing.RouterRig.TCP;
import static dev.proxychain.proxy.routing.RouterRig.edge;
import static dev.proxychain.proxy.routing.RouterRig.fromCallee;
import static dev.proxychain.proxy.routing.RouterRig.fromCaller;
import static dev.proxychain.proxy.routing.RouterRig.invite;
import static dev.proxychain.proxy.routing.RouterRig.registrar;
import static dev.proxychain.proxy.routing.RouterRig.request;
import static dev.proxychain.proxy.routing.RouterRig.udp;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.testing.TextRequest;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DialogTokenTest {
  private final RouterRig rig = registrar();
  private final TextRequest call = rig.call();

  @Test
  void calleePassesOnTheTokenAndCallerIsChallenged() {
    assertThat(rig.destinations(fromCallee("BYE", call), BOB)).containsExactly(ALICE);
    assertThat(rig.destinations(fromCaller("ACK", call), ALICE)).containsExactly(BOB);
    assertThat(rig.destinations(rig.signed("alice", fromCaller("BYE", call), ALICE), ALICE))
        .containsExactly(BOB);
    assertThat(registrar("INVITE").destinations(fromCaller("BYE", call), ALICE))
        .containsExactly(BOB);
  }

  @Test
  void tokenLeadsOnlyToTheOtherHopWhateverTheRequestNames() {
    TextRequest steered =
        fromCallee("INVITE", call)
            .replace("sip:alice@192.168.1.10", "sip:900@example.net")
            .with("Route", "<sip:203.0.113.9;lr>")
            .with("P-Asserted-Identity", "<sip:boss@example.com>");
    assertThat(rig.destinations(steered, BOB)).containsExactly(ALICE);
    assertThat(rig.forwarded(steered, BOB).headers("P-Asserted-Identity")).isEmpty();
  }

  @Test
  void foreignFromPassesInTheDialogButIsNotAsserted() {
    TextRequest bye = fromCaller("BYE", call).replace("alice@example.com", "desk@example.org");
    assertThat(rig.forwarded(rig.signed("alice", bye, ALICE), ALICE).headers("P-Asserted-Identity"))
        .isEmpty();
  }

  @Test
  void toTagAloneProvesNothing() {
    TextRequest forged =
        invite().replace("To: <sip:bob@example.com>", "To: <sip:bob@example.com>;tag=b1");
    assertThat(rig.refusal(forged, STRANGER)).isEqualTo(407);
    assertThat(rig.refusal(forged.with("Route", "<sip:192.0.2.1;lr>"), STRANGER)).isEqualTo(407);
  }

  @Test
  void tokenFitsNoOtherCallTagKeyOrVersion() {
    TextRequest bye = fromCallee("BYE", call);
    assertThat(rig.refusal(bye.replace("Call-ID: call-1", "Call-ID: call-2"), BOB)).isEqualTo(403);
    assertThat(rig.refusal(bye.replace("tag=a1", "tag=a2"), BOB)).isEqualTo(403);
    assertThat(rig.refusal(bye.replace("pcd2-", "pcd1-"), BOB)).isEqualTo(403);
    assertThat(rig.refusal(bye.replace("pcd2-", "pcd3-"), BOB)).isEqualTo(403);
    assertThat(new RouterRig(List.of(), false, "other key").refusal(bye, BOB)).isEqualTo(403);
  }

  @Test
  void noCharacterOfTheTokenCanBeChanged() {
    TextRequest bye = fromCallee("BYE", call);
    int start = bye.text().indexOf("pcd2-") + "pcd2-".length();
    // The last character holds spare bits.
    for (int at = start; at < bye.text().indexOf('@', start) - 1; at++) {
      var text = new StringBuilder(bye.text());
      text.setCharAt(at, text.charAt(at) == 'A' ? 'B' : 'A');
      assertThat(rig.refusal(new TextRequest(text.toString()), BOB)).isEqualTo(403);
    }
  }

  @Test
  void tokenCarriesNoRegisterAndNoRequestWithoutToTag() {
    assertThat(rig.refusal(fromCallee("INVITE", call).replace(";tag=a1", ""), BOB)).isEqualTo(407);
    assertThat(rig.refusal(fromCallee("BYE", call).replace("BYE", "REGISTER"), BOB)).isEqualTo(401);
  }

  @Test
  void borrowedTokenServesNobodyButTheSameUser() {
    TextRequest bye = fromCallee("BYE", call);
    Flow neighbour = udp("198.51.100.2", 40003);

    assertThat(rig.refusal(rig.signed("mallory", bye, STRANGER), STRANGER)).isEqualTo(403);
    assertThat(rig.refusal(bye, ALICE)).isEqualTo(407);
    assertThat(rig.refusal(fromCallee("ACK", call), neighbour)).isEqualTo(403);
    assertThat(rig.rule(bye, Sender.of(neighbour, Set.of(), 40002, true)))
        .isInstanceOf(RoutingDecision.Reply.class);
    assertThat(rig.destinations(rig.signed("bob", bye, neighbour), neighbour))
        .containsExactly(ALICE);
  }

  @Test
  void phoneThatHasMovedAndAuthenticatedIsTheHopFromThenOn() {
    Flow moved = udp("203.0.113.5", 41000);
    assertThat(rig.refusal(fromCallee("ACK", call), moved)).isEqualTo(403);

    rig.forwarded(rig.signed("bob", fromCallee("INVITE", call), moved), moved);

    assertThat(rig.destinations(fromCallee("ACK", call), moved)).containsExactly(ALICE);
    assertThat(rig.destinations(fromCaller("ACK", call), ALICE)).containsExactly(moved);
    assertThat(rig.refusal(fromCallee("ACK", call), STRANGER)).isEqualTo(403);
  }

  @Test
  void exemptRequestOpensNoDialogForUnchallengedInvites() {
    RouterRig edge = edge("INVITE");
    TextRequest subscribe =
        edge.forwarded(request("SUBSCRIBE", "alice", "sip:bob@example.com"), STRANGER);
    assertThat(edge.refusal(fromCaller("INVITE", subscribe), STRANGER)).isEqualTo(407);
  }

  @Test
  void phoneThatSendsFromOtherPortsIsKnownByItsVia() {
    Function<Integer, Sender> fromPort =
        port -> Sender.of(udp("198.51.100.1", port), Set.of(), 5060, true);
    TextRequest signed = rig.signed("alice", invite(), fromPort.apply(50001).source());
    TextRequest delivered = rig.forwarded(signed, fromPort.apply(50001));

    assertThat(rig.rule(fromCaller("ACK", delivered), fromPort.apply(50002)))
        .isInstanceOf(Admission.class);
    assertThat(rig.destinations(fromCallee("BYE", delivered), BOB))
        .containsExactly(udp("198.51.100.1", 5060));
  }

  @Test
  void changeOfTransportIsRecordedForEachSide() {
    var overTcp = new Flow(TCP, ALICE.remote());
    TextRequest delivered = rig.forwarded(rig.signed("alice", invite(), overTcp), overTcp);

    assertThat(delivered.headers("Record-Route")).hasSize(2);
    assertThat(delivered.headers("Record-Route").get(0)).endsWith("@192.0.2.1:5060;lr>");
    assertThat(delivered.headers("Record-Route").get(1)).endsWith(";transport=tcp;lr>");
    assertThat(rig.destinations(fromCallee("BYE", delivered), BOB)).containsExactly(overTcp);
    assertThat(rig.forwarded(fromCallee("BYE", delivered), BOB).headers("Route")).isEmpty();
  }

  @Test
  void phoneWhoseConnectionClosedIsReachedWhereItRegistersAgain() {
    var old = new Flow(TCP, ALICE.remote());
    var fresh = new Flow(TCP, RouterRig.address("198.51.100.1", 40009));
    var elsewhere = new Flow(TCP, STRANGER.remote());
    TextRequest bye = fromCallee("BYE", rig.forwarded(rig.signed("alice", invite(), old), old));
    rig.registered.put(
        "sip:alice@example.com",
        Stream.of(elsewhere, fresh)
            .map(flow -> new Target(flow, "sip:alice@h", List.of(), new Owner("alice", 1)))
            .toList());
    rig.registered.put(
        "sip:bob@example.com",
        List.of(new Target(fresh, "sip:bob@h", List.of(), RouterRig.BOBS_OWNER)));
    assertThat(rig.destinations(bye, BOB)).containsExactly(old);

    rig.closed.add(old);

    assertThat(rig.destinations(bye, BOB)).containsExactly(fresh);
    assertThat(rig.destinations(bye.replace("sip:alice@", "sip:bob@"), BOB)).containsExactly(old);
  }

  @Test
  void upstreamThatLeavesTheDialogIsSkippedAndOneThatStaysIsNot() {
    RouterRig edge = edge();
    TextRequest register = edge.signed("bob", TextRequest.of("REGISTER", "bob", "r"), BOB);
    TextRequest returning =
        edge.call()
            .replace("INVITE sip:bob@example.com", "INVITE " + BOBS_CONTACT)
            .with("Route", edge.forwarded(register, BOB).headers("Path").get(0));
    TextRequest recorded =
        returning.replace("Record-Route: ", "Record-Route: <sip:10.0.0.1;lr>\r\nRecord-Route: ");

    assertThat(edge.destinations(fromCallee("BYE", edge.forwarded(returning, PBX)), BOB))
        .containsExactly(ALICE);
    TextRequest bye = fromCallee("BYE", edge.forwarded(recorded, PBX));
    assertThat(edge.destinations(bye, BOB)).containsExactly(PBX);
    assertThat(edge.forwarded(bye, BOB).headers("Route")).hasSize(2);
    assertThat(edge.destinations(bye.replace("<sip:10.0.0.1;lr>, ", ""), BOB)).containsExactly(PBX);
    TextRequest ack = fromCaller("ACK", edge.forwarded(recorded, PBX));
    assertThat(edge.destinations(ack.replace("<sip:10.0.0.1;lr>, ", ""), ALICE))
        .containsExactly(PBX);
  }

  @Test
  void strictRoutersAreServedOnBothSides() {
    String ours = call.headers("Record-Route").get(0);
    TextRequest fromStrict =
        fromCallee("BYE", call)
            .replace("Route: " + ours, "Route: <sip:strict.example.org>, <sip:alice@192.168.1.10>")
            .replace("BYE sip:alice@192.168.1.10", "BYE " + ours.substring(1, ours.length() - 1));

    TextRequest sent = rig.forwarded(fromStrict, BOB);

    assertThat(sent.requestUri()).isEqualTo("sip:strict.example.org");
    assertThat(sent.headers("Route")).containsExactly("<sip:alice@192.168.1.10>");
  }

  @Test
  void notifyRecordsTheRouteAgain() {
    assertThat(rig.forwarded(fromCallee("NOTIFY", call), BOB).headers("Record-Route"))
        .isEqualTo(call.headers("Record-Route"));
  }
}
