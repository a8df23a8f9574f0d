package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Credentials that are of no use, and yet no attempt at guessing, get a challenge. */
class HonestCredentialsTest {
  @RegisterExtension final Lab lab = new Lab();

  @ParameterizedTest
  @ValueSource(strings = {"sip:bob@example.com", "sip:peer@192.0.2.1"})
  void byeThatRepeatsTheInvitesAnswerIsStale(String uri) throws IOException {
    lab.start(lab.settings());
    UdpPeer bob = lab.phone("bob").registered().peer;
    NatPhone alice = lab.phone("alice");
    NatPhone.Call call = alice.call(bob);
    TextRequest bye = Dialogs.fromCaller("BYE", 5, call.invite(), call.ok());

    WireMessage response =
        alice.exchange(
            bye.replace("BYE " + bye.requestUri(), "BYE " + uri)
                .with("Proxy-Authorization", call.invite().headers("Proxy-Authorization").get(0)));

    assertThat(response.header("Proxy-Authenticate")).contains("stale=true");
    assertThat(lab.metrics.get("proxychain.proxy.failed.logins").counter().count()).isZero();
    alice.hangUp(call, bob);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Digest",
        "Digest username=\"bob\"",
        "Digest username=\"bob\", realm=\"example.com\", uri=\"sip:example.com\""
      })
  void placeholderIsChallenged(String value) throws IOException {
    lab.start(lab.settings());
    NatPhone bob = lab.phone("bob");

    assertThat(bob.exchange(bob.request("REGISTER").with("Authorization", value)).status())
        .isEqualTo(401);
  }
}
