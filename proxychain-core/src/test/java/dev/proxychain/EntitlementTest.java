package dev.proxychain;

import static dev.proxychain.Rig.HOME;
import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntitlementTest {
  private final Rig rig = new Rig(builder -> builder.domains(List.of("Proxy.example.com", "::1")));

  EntitlementTest() {
    rig.issuer.user(
        "alice", PASSWORD, "sip:sales@example.com", "tel:+1-555-0100", "sip:a@example.org");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sips:alice@EXAMPLE.com:5061;transport=tls",
        "sip:%61lice@example.com",
        "sip:alice@proxy.example.com",
        "sip:alice@[::1]:5060",
        "sip:sales@proxy.example.com",
        "sip:a@example.org",
        "tel:+15550100",
        "sip:+15550100@example.com;user=phone"
      })
  void ownAddressesAndAliasesAreAsserted(String uri) {
    assertThat(((Verdict.Accepted) from("<" + uri + ">")).user().address()).contains(uri);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<sip:bob@example.com>",
        "<sip:Alice@example.com>",
        "<sip:alice@example.org>",
        "<sip:alice@example.com.evil.test>",
        "<sip:a@example.com>",
        "<sip:example.com>",
        "<sip:bob:alice@example.com>",
        "<sip:alice;x=bob@example.com>",
        "<sip:+15550100@example.org>",
        "<tel:+15550101>",
        "<mailto:alice@example.com>",
        "\"<sip:alice@example.com>\" <sip:bob@example.com>",
        "<sip:bob@example.com>;x=\"<sip:alice@example.com>\""
      })
  void otherAddressesAreForbidden(String address) {
    assertThat(from(address)).isEqualTo(new Verdict.Refused(403, "Address Not Allowed"));
  }

  @Test
  void anonymousFromIsAllowedButNeverAsserted() {
    assertThat(((Verdict.Accepted) from("<sip:anonymous@anonymous.invalid>")).user().address())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "sip:sales@example.com, 200",
    "sip:bob@example.com, 403",
    "sip:anonymous@anonymous.invalid, 403"
  })
  void registerIsJudgedByTo(String to, int status) {
    TextRequest register =
        TextRequest.of("REGISTER", "alice", "one")
            .replace("To: <sip:alice@example.com>", "To: <" + to + ">");

    assertThat(status(rig.complete(rig.alice().build(), register))).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({
    "BYE, ;tag=b, true, 200",
    "BYE, ;tag=b, false, 403",
    "INVITE, '', true, 403",
    "REGISTER, ;tag=b, true, 403"
  })
  void foreignFromNeedsAKnownDialog(String method, String toTag, boolean known, int status) {
    TextRequest request =
        TextRequest.of(method, "carol", "one").replace(">\r\nCall-ID", ">" + toTag + "\r\nCall-ID");
    Arrival arrival = known ? Arrival.from(HOME).inKnownDialog() : Arrival.from(HOME);

    Verdict verdict =
        rig.server.authenticate(signed(rig.primedAlice(), request), arrival, Runnable::run).join();

    assertThat(status(verdict)).isEqualTo(status);
    if (verdict instanceof Verdict.Accepted accepted) {
      assertThat(accepted.user().address()).isEmpty();
    }
  }

  @Test
  void methodsLeftOutAreNotCoveredButRegisterAlwaysIs() {
    Authenticator server = new Rig(builder -> builder.onlyMethods(List.of("INVITE"))).server;

    assertThat(List.of("INVITE", "invite", "REGISTER")).allMatch(server::covers);
    assertThat(List.of("BYE", "ACK", "CANCEL")).noneMatch(server::covers);
    assertThat(List.of("BYE", "OPTIONS", "ack")).allMatch(rig.server::covers);
  }

  private Verdict from(String address) {
    return rig.complete(
        rig.alice().build(),
        rig.invite().replace("From: <sip:alice@example.com>", "From: " + address));
  }
}
