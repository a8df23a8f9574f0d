package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.transaction.Timers;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a stateful proxy does: forking, retransmitting, and choosing a response. */
class TransactionTest {
  @RegisterExtension final Lab lab = new Lab();
  private NatPhone alice;
  private NatPhone desk;
  private NatPhone mobile;

  private void start(ProxyBuilder settings) throws IOException {
    lab.start(settings);
    alice = lab.phone("alice");
    desk = lab.phone("bob").registered();
    mobile = lab.phone("bob");
    mobile.complete(mobile.request("REGISTER").replace("<sip:bob@127", "<sip:mobile@127"));
  }

  @Test
  void allPhonesRingAndTheOthersAreCancelledWhenOneAnswers() throws IOException {
    start(lab.settings());
    TextRequest invite = alice.invite();
    WireMessage atMobile = mobile.take("INVITE");
    mobile.peer.respond(atMobile, 183);
    alice.response(invite, 183);

    desk.peer.respond(desk.take("INVITE"), 200);

    assertThat(alice.response(invite, 200).items("Via")).hasSize(1);
    mobile.peer.respond(mobile.take("CANCEL"), 200);
    mobile.peer.respond(atMobile, 487);
    mobile.take("ACK");
    alice.requestsSoFar();
    assertThat(alice.peer.received(message -> message.status() == 487)).isEmpty();
  }

  @Test
  void everyAnswerAndEveryRetransmissionOfOneIsRelayed() throws IOException {
    start(lab.settings());
    TextRequest invite = alice.invite();
    WireMessage atDesk = desk.take("INVITE");

    for (int sent = 0; sent < 2; sent++) {
      desk.peer.respond(atDesk, 200);
      assertThat(alice.response(invite, 200).header("Contact")).contains(desk.peer.hostPort());
    }
    mobile.peer.respond(mobile.take("INVITE"), 200);
    assertThat(alice.response(invite, 200).header("Contact")).contains(mobile.peer.hostPort());
  }

  @ParameterizedTest
  @CsvSource({
    "486, 302, 302",
    "480, 486, 486",
    "404, 415, 415",
    "500, 404, 404",
    "503, 503, 500",
    "486, 603, 603"
  })
  void bestFailureIsChosen(int fromDesk, int fromMobile, int expected) throws IOException {
    start(lab.settings());
    TextRequest invite = alice.invite();

    desk.peer.respond(desk.take("INVITE"), fromDesk);
    mobile.peer.respond(mobile.take("INVITE"), fromMobile);

    assertThat(alice.finalResponse(invite).status()).isEqualTo(expected);
  }

  @Test
  void challengesOfAllBranchesAreCollected() throws IOException {
    start(lab.settings());
    TextRequest message = alice.begin(alice.request("MESSAGE"));

    desk.peer.respond(desk.take("MESSAGE"), 401, "WWW-Authenticate: Digest realm=\"desk\"");
    mobile.peer.respond(mobile.take("MESSAGE"), 407, "Proxy-Authenticate: Digest realm=\"mobile\"");

    assertThat(alice.finalResponse(message).challenges()).hasSize(2);
  }

  @Test
  void declineCancelsTheOtherPhones() throws IOException {
    start(lab.settings());
    TextRequest invite = alice.invite();
    WireMessage atMobile = mobile.take("INVITE");
    mobile.peer.respond(atMobile, 180);

    desk.peer.respond(desk.take("INVITE"), 603);
    mobile.take("CANCEL");
    mobile.peer.respond(atMobile, 487);

    assertThat(alice.finalResponse(invite).status()).isEqualTo(603);
  }

  @Test
  void cancelWaitsForAProvisionalResponseButTheCallerDoesNot() throws IOException {
    start(lab.settings());
    TextRequest invite = alice.invite();
    WireMessage atDesk = desk.take("INVITE");

    assertThat(lab.phone("carol").exchange(Dialogs.cancel(invite)).status()).isEqualTo(481);
    assertThat(alice.exchange(Dialogs.cancel(invite)).status()).isEqualTo(200);

    assertThat(alice.finalResponse(invite).status()).isEqualTo(487);
    assertThat(desk.requestsSoFar()).noneMatch(message -> message.isRequest("CANCEL"));
    desk.peer.respond(atDesk, 180);
    desk.take("CANCEL");
  }

  @Test
  void timerCCancelsPhonesThatRingForEver() throws IOException {
    start(lab.settings().timers(new Timers(Duration.ofMillis(100), Duration.ofMinutes(1))));
    TextRequest invite = alice.invite();

    desk.peer.respond(desk.take("INVITE"), 180);
    mobile.peer.respond(mobile.take("INVITE"), 180);

    desk.take("CANCEL");
    mobile.take("CANCEL");
    assertThat(alice.finalResponse(invite).status()).isEqualTo(408);
  }

  @Test
  void tryingRepeatsTheTimestamp() throws IOException {
    start(lab.settings());

    TextRequest invite = alice.begin(alice.request("INVITE").with("Timestamp", "54.2"));

    assertThat(alice.response(invite, 100).header("Timestamp")).isEqualTo("54.2");
  }

  @Test
  void lossesAreRepairedInBothDirections() throws IOException {
    start(lab.settings());
    TextRequest invite = alice.invite();
    alice.response(invite, 100);
    alice.send(invite);
    alice.response(invite, 100);

    WireMessage first = desk.take("INVITE");
    assertThat(desk.take("INVITE").text()).isEqualTo(first.text());
    desk.peer.respond(first, 486);
    mobile.peer.respond(mobile.take("INVITE"), 486);

    assertThat(alice.response(invite, 486)).isEqualTo(alice.response(invite, 486));
    assertThat(lab.metrics.counter("proxychain.proxy.forwarded", "as", "authenticated").count())
        .isEqualTo(1);
  }
}
