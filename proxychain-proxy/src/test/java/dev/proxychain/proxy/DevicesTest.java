package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls to an account that has several devices, or a device that has several flows. */
class DevicesTest {
  private static final String FLOW = ";+sip.instance=\"<urn:1>\";reg-id=";

  @RegisterExtension final Lab lab = new Lab();

  private NatPhone device(String user, String contact) {
    return register(lab.phone(user), user, contact);
  }

  private static NatPhone register(NatPhone phone, String user, String contact) {
    TextRequest register = phone.request("REGISTER").with("Supported", "outbound");
    assertThat(phone.complete(register.replace("<sip:" + user + "@127.0.0.1:9>", contact)).status())
        .isEqualTo(200);
    return phone;
  }

  private static WireMessage ring(NatPhone phone) {
    WireMessage invite = phone.take("INVITE");
    phone.peer.respond(invite, 180);
    return invite;
  }

  @ParameterizedTest
  @CsvSource({"200, SIP;cause=200;text=\"Call completed elsewhere\"", "603, SIP;cause=603"})
  void losersOfAForkHearWhy(int status, String reason) throws IOException {
    lab.start(lab.settings());
    NatPhone desk = device("bob", "<sip:bob@10.0.0.1>");
    NatPhone mobile = device("bob", "<sip:bob@10.0.0.2>");
    lab.phone("alice").invite();
    ring(mobile);

    desk.peer.respond(ring(desk), status);

    assertThat(mobile.take("CANCEL").headers("Reason")).containsExactly(reason);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void cancelFollowsItsInviteWithItsReasonsThoughAnotherPhoneRegisters(boolean stateless)
      throws IOException {
    lab.start(lab.settings().stateless(stateless));
    NatPhone first = device("bob", "<sip:bob@10.0.0.1>");
    NatPhone alice = lab.phone("alice");
    TextRequest invite = alice.invite();
    WireMessage ringing = ring(first);
    NatPhone second = device("bob", "<sip:bob@10.0.0.2>");

    alice.send(
        Dialogs.cancel(invite).with("Reason", "Q.850;cause=16").with("Reason", "SIP;cause=487"));

    WireMessage cancel = first.take("CANCEL");
    assertThat(cancel.headers("Reason")).containsExactly("Q.850;cause=16", "SIP;cause=487");
    assertThat(cancel.items("Via").get(0)).isEqualTo(ringing.items("Via").get(0));
    assertThat(second.requestsSoFar()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sip:bob@10.0.0.1:5062",
        "sip:k3x9@a7f.invalid;transport=ws",
        "sip:bob@127.0.0.1:9"
      })
  void transferReachesTheOneDeviceWithThatContact(String contact) throws IOException {
    lab.start(lab.settings().route("*", Lab.url(lab.peer())));
    NatPhone wanted = device("bob", "<" + contact + ">");
    NatPhone other = device("bob", "<sip:bob@10.0.0.2>");
    NatPhone alice = lab.phone("alice");

    alice.begin(
        alice
            .request("INVITE")
            .replace("INVITE sip:bob@example.com", "INVITE " + contact)
            .with("Replaces", "id;to-tag=1;from-tag=2"));

    assertThat(wanted.take("INVITE").asRequest().requestUri()).isEqualTo(contact);
    assertThat(other.requestsSoFar()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sip:911@carrier.example", "sip:911@192.0.2.7", "sip:bob@127.0.0.1:9"})
  void contactCapturesNobodyElsesCalls(String uri) throws IOException {
    UdpPeer carrier = lab.peer();
    lab.start(lab.settings().route("*", Lab.url(carrier)));
    NatPhone squatter = device("carol", "<" + uri + ">");
    UdpPeer rightful = uri.contains("bob") ? device("bob", "<sip:bob@10.0.0.2>").peer : carrier;
    NatPhone alice = lab.phone("alice");

    alice.begin(alice.request("INVITE").replace("INVITE sip:bob@example.com", "INVITE " + uri));

    rightful.take(message -> message.isRequest("INVITE"));
    assertThat(squatter.requestsSoFar()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"430, 486", "408, 486", "486, 0"})
  void deviceRingsOnOneFlowAndOnTheNextOnlyIfThatFails(int first, int second) throws IOException {
    lab.start(lab.settings());
    NatPhone spare = device("bob", "<sip:bob@10.0.0.1>" + FLOW + 1);
    NatPhone main = device("bob", "<sip:bob@10.0.0.1>" + FLOW + 2);
    NatPhone alice = lab.phone("alice");
    TextRequest invite = alice.invite();
    WireMessage delivered = main.take("INVITE");
    assertThat(spare.requestsSoFar()).isEmpty();

    main.peer.respond(delivered, first);
    if (second != 0) {
      spare.peer.respond(spare.take("INVITE"), second);
    }

    assertThat(alice.finalResponse(invite).status()).isEqualTo(486);
    assertThat(spare.requestsSoFar().isEmpty()).isEqualTo(second == 0);
  }

  @Test
  void callerNeverSeesFlowFailed() throws IOException {
    lab.start(lab.settings());
    NatPhone bob = device("bob", "<sip:bob@10.0.0.1>" + FLOW + 1);
    NatPhone alice = lab.phone("alice");
    TextRequest invite = alice.invite();

    bob.peer.respond(bob.take("INVITE"), 430);

    assertThat(alice.finalResponse(invite).status()).isEqualTo(480);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void flowWhoseConnectionHasClosedIsPassedOver(boolean stateless) throws IOException {
    lab.start(lab.settings().listen("tcp://127.0.0.1:0").stateless(stateless));
    NatPhone spare = device("bob", "<sip:bob@10.0.0.1>" + FLOW + 1);
    try (var connection =
        new Socket(lab.lastListener().getAddress(), lab.lastListener().getPort())) {
      register(lab.phone("bob", connection), "bob", "<sip:bob@10.0.0.1>" + FLOW + 2);
    }
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(() -> lab.metrics.get("proxychain.proxy.connections").gauge().value() == 0);

    lab.phone("alice").call(spare.peer);
  }

  @Test
  void edgeMarksItsPathOnlyAsTheFirstHopOfAFlow() throws IOException {
    UdpPeer pbx = lab.peer();
    lab.start(lab.settings().upstream(Lab.url(pbx)));
    NatPhone bob = lab.phone("bob");
    Function<TextRequest, String> path =
        register -> {
          TextRequest sent = bob.begin(register);
          return pbx.take(message -> message.isCopyOf(sent)).header("Path");
        };
    Supplier<TextRequest> flow = () -> bob.request("REGISTER").replace(":9>", ":9>" + FLOW + 1);

    assertThat(path.apply(flow.get())).endsWith(";lr;ob>");
    assertThat(path.apply(flow.get().with("Via", "SIP/2.0/UDP 10.0.0.1;branch=z9hG4bK1")))
        .endsWith(";lr>");
    assertThat(path.apply(bob.request("REGISTER"))).endsWith(";lr>");
  }

  @ParameterizedTest
  @CsvSource({"sips, sip", "sip, sips"})
  void requestKeepsItsSchemeWhateverTheContactHas(
      String dialled, String registered, @TempDir Path folder) throws Exception {
    var authority = new TestAuthority();
    lab.start(
        lab.settings()
            .listen("tls://127.0.0.1:0")
            .tls(authority.filesFor("sip.example.com", folder, false)));
    InetSocketAddress port = lab.lastListener();
    Socket connection =
        authority.context().getSocketFactory().createSocket(port.getAddress(), port.getPort());
    NatPhone bob =
        register(lab.phone("bob", connection), "bob", "<" + registered + ":bob@10.0.0.1>");
    NatPhone alice = lab.phone("alice");

    alice.begin(alice.request("INVITE").replace("INVITE sip:", "INVITE " + dialled + ":"));

    assertThat(bob.take("INVITE").asRequest().requestUri()).isEqualTo(dialled + ":bob@10.0.0.1");
  }
}
