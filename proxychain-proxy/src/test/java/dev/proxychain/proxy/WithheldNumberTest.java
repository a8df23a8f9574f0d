package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Authenticator;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A call with an anonymous From can be billed, and its callee still learns nothing (RFC 3325). */
class WithheldNumberTest {
  @RegisterExtension final Lab lab = new Lab();

  private ProxyBuilder settings() {
    var issuer =
        new TestIssuer().user("alice", Lab.PASSWORD, "tel:+15550100").user("bob", Lab.PASSWORD);
    return lab.settings().authentication(Authenticator.builder().credentials(issuer));
  }

  private WireMessage call(UdpPeer callee, String preferred, String privacy) {
    NatPhone alice = lab.phone("alice");
    TextRequest invite =
        alice
            .request("INVITE")
            .replace("From: <sip:alice@example.com", "From: <sip:anonymous@anonymous.invalid")
            .with("P-Preferred-Identity", preferred);
    return alice
        .call(privacy.isEmpty() ? invite : invite.with("Privacy", privacy), callee)
        .delivered();
  }

  @ParameterizedTest
  @CsvSource({
    "<tel:+15550100>, id, <tel:+15550100>, id",
    "<tel:+15550199>, '', <sip:alice@example.com>, id",
    "<sip:bob@example.com>, header, <sip:alice@example.com>, id;header",
    "<sip:alice@example.com>, none, <sip:alice@example.com>, id"
  })
  void trustedPeerGetsAnIdentityThatTheAccountOwns(
      String preferred, String privacy, String asserted, String forwardedPrivacy)
      throws IOException {
    UdpPeer pbx = lab.peer();
    lab.start(settings().upstream(Lab.url(pbx)));

    WireMessage delivered = call(pbx, preferred, privacy);

    assertThat(delivered.headers("P-Asserted-Identity")).containsExactly(asserted);
    assertThat(delivered.headers("Privacy")).containsExactly(forwardedPrivacy);
    assertThat(delivered.headers("P-Preferred-Identity")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "none", "id"})
  void phoneGetsNone(String privacy) throws IOException {
    lab.start(settings());

    assertThat(call(lab.phone("bob").registered().peer, "<tel:+15550100>", privacy).text())
        .doesNotContain("-Identity", "+15550100", "alice@example.com");
  }
}
