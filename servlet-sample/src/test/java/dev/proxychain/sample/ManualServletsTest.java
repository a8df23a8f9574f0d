package dev.proxychain.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.server.AccountChange;
import dev.proxychain.server.RealmChange;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.WireMessage;
import java.util.HashMap;
import java.util.Map;
import javax.servlet.sip.SipFactory;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipURI;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the manual's servlets in the container. */
class ManualServletsTest {
  private static SampleDeployment sample;

  @BeforeAll
  static void start() throws Exception {
    sample = new SampleDeployment();
  }

  @AfterEach
  void undeploy() {
    sample.container.undeploy();
  }

  @AfterAll
  static void stop() throws Exception {
    sample.close();
  }

  @Test
  void ownUsersRegisterInTheirRealms() throws Exception {
    sample.container.deploy(ManualServlets.OwnUsers.class, Map.of());

    assertThat(register("example.com", "secret", "192.168.80.2").header("X-User"))
        .isEqualTo("100@example.com");
    assertThat(register("acme.example", "acme", "acme.example").header("X-User"))
        .isEqualTo("100@acme.example");
    assertThat(register("acme.example", "secret", "acme.example").status()).isEqualTo(403);
  }

  @Test
  void anExistingServletServesACredentialServersRealms() throws Exception {
    var accounts = sample.server.provisioning("test");
    accounts.addRealm("acme.example", new RealmChange());
    accounts.addAccount("acme.example", "100", new AccountChange().password("acme"));
    Map<String, String> parameters = new HashMap<>(sample.settings());
    parameters.put("proxychain.realms", "all");
    parameters.put("proxychain.addresses", "any-caller-id, own-name-at-any-host");
    sample.container.deploy(ManualServlets.Existing.class, parameters);
    ContainerCase.eventually(
        () -> register("acme.example", "acme", "acme.example").status() == 200);

    WireMessage ok = register("acme.example", "acme", "192.168.80.2");

    assertThat(ok.header("X-User")).isEqualTo("100@acme.example");
    assertThat(ok.header("X-Target")).isEqualTo("sip:acme.example");
    assertThat(register("example.com", "acme", "example.com").status()).isEqualTo(403);
  }

  @Test
  void aCarriersUserAnswersAProxyAndThenARegistrar() throws Exception {
    String challenge = "Digest realm=\"carrier.example\", nonce=\"n\", qop=\"auth\"";
    sample.container.deploy(ManualServlets.CarriersUser.class, Map.of());
    sample.pbx.onMessage(message -> {});
    SipFactory factory = sample.container.factory();
    var carrier = (SipURI) factory.createURI("sip:" + sample.pbx.hostPort());
    String address = "sip:4711@example.com";
    SipServletRequest request =
        factory.createRequest(factory.createApplicationSession(), "MESSAGE", address, address);
    request.pushRoute(carrier);

    ManualServlets.CarriersUser.send("4711", "secret", carrier, request);
    sample.pbx.respond(atCarrier("1 MESSAGE"), 407, "Proxy-Authenticate: " + challenge);
    sample.pbx.respond(atCarrier("2 MESSAGE"), 401, "WWW-Authenticate: " + challenge);
    WireMessage last = atCarrier("3 MESSAGE");
    sample.pbx.respond(last, 200);

    assertThat(last.header("Proxy-Authorization")).contains("carrier.example", "nc=00000002");
    assertThat(last.header("Authorization")).contains("carrier.example", "nc=00000003");
  }

  private static WireMessage atCarrier(String cseq) {
    return sample.pbx.take(message -> message.header("CSeq").equals(cseq));
  }

  private static WireMessage register(String realm, String password, String host) {
    var caller =
        new Caller(sample.phone, sample.container.address(), "100", realm, password, Scheme.DIGEST);
    TextRequest request = sample.phone.request("REGISTER", "100");
    return caller.complete(
        request
            .replace("100@example.com", "100@" + host)
            .replace("sip:example.com", "sip:" + realm));
  }
}
