package dev.proxychain;

import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressPolicyTest {
  @ParameterizedTest
  @CsvSource({
    "REGISTER, sip:alice@example.com, 200, 200, 200",
    "REGISTER, sip:alice@192.168.80.2:5061, 403, 200, 403",
    "REGISTER, sip:bob@192.168.80.2, 403, 403, 403",
    "REGISTER, sip:bob@example.com, 403, 403, 403",
    "register, sip:bob@example.com, 403, 403, 403",
    "MESSAGE, sip:alice@192.168.80.2, 403, 200, 200",
    "INVITE, tel:+15550100, 403, 403, 200",
    "INVITE, mailto:alice, 403, 403, 200"
  })
  void eachPolicyAllowsWhatItSays(
      String method, String address, int strict, int ownName, int anyCallerId) {
    assertThat(
            List.of(
                AddressPolicy.strict(),
                AddressPolicy.ownNameAtAnyHost(),
                AddressPolicy.anyCallerId()))
        .map(policy -> status(send(policy, PASSWORD, method, address)))
        .containsExactly(strict, ownName, anyCallerId);
  }

  @Test
  void aPolicyIsAskedOnlyOnceThePasswordIsRightAndVouchesForNothing() {
    List<String> asked = new ArrayList<>();
    AddressPolicy recording =
        (user, address, request) -> asked.add(user + " " + address + " " + request.method());

    assertThat(status(send(recording, "guess", "INVITE", "sip:BigGuy@here.com"))).isEqualTo(403);
    Verdict verdict =
        send(AddressPolicy.strict().or(recording), PASSWORD, "INVITE", "sip:%42ig@Here.com:5070");

    assertThat(asked)
        .containsExactly(
            "alice@example.com "
                + new SipAddress("sip:%42ig@Here.com:5070", "Big", "here.com")
                + " INVITE");
    assertThat(((Verdict.Accepted) verdict).user().address()).isEmpty();
  }

  @Test
  void aPolicyThatThrowsAdmitsNobody() {
    AddressPolicy broken =
        (user, address, request) -> {
          throw new IllegalStateException();
        };

    assertThat(status(send(broken, PASSWORD, "INVITE", "sip:bob@example.com"))).isEqualTo(503);
  }

  private static Verdict send(AddressPolicy policy, String password, String method, String uri) {
    var rig = new Rig(server -> server.addressPolicy(policy));
    TextRequest request =
        TextRequest.of(method, "alice", "one")
            .replace("To: <sip:" + (method.equals("REGISTER") ? "alice" : "bob"), "To: <sip:alice")
            .replace("<sip:alice@example.com>", "<" + uri + ">");
    return rig.complete(rig.phone("alice", password), request);
  }
}
