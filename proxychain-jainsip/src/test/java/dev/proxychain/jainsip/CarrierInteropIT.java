package dev.proxychain.jainsip;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.DigestAlgorithm;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.jainsip.testing.RecordingListener;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import javax.sip.message.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kamailio as a carrier whose proxy and registrar each challenge, in a realm of their own choice.
 */
class CarrierInteropIT {
  private static final String CONFIGURATION =
      """
      #!KAMAILIO
      listen=udp:127.0.0.1:@PORT@
      children=1
      disable_tcp=yes
      auto_aliases=no
      dns=no
      rev_dns=no
      loadmodule "tm.so"
      loadmodule "sl.so"
      loadmodule "pv.so"
      loadmodule "auth.so"
      modparam("auth", "nonce_count", @QOP@)
      request_route {
        if (method == "OPTIONS") { sl_send_reply("200", "Ready"); exit; }
        if (method == "ACK") { t_check_trans(); exit; }
        t_newtran();
        if (!pv_proxy_authenticate("carrier.example", "secret", "0")) {
          proxy_challenge("carrier.example", "@QOP@");
          exit;
        }
        if (!pv_www_authenticate("carrier.example", "secret", "0")) {
          www_challenge("carrier.example", "@QOP@");
          exit;
        }
        t_reply("202", "Accepted");
      }
      """;

  private final InetSocketAddress carrier = UdpPeer.freeAddress();
  private final RecordingListener application = new RecordingListener();
  private final ClientGroup group = new ClientGroup();
  private Programs programs;
  private TestStack own;

  @AfterEach
  void stop() {
    programs.close();
    own.close();
  }

  // With qop, Kamailio is set to refuse a nonce count that it has seen.
  @ParameterizedTest
  @ValueSource(strings = {"1", "0"})
  void accountsThatKnowNoRealmLogIn(String qop, @TempDir Path folder) throws Exception {
    start(folder, qop);
    String ha1 = DigestHash.MD5.hex("4712:carrier.example:secret");
    AuthenticatingClient byPassword =
        client(ClientAuthenticator.forAnyRealm("4711").password("secret"));
    AuthenticatingClient byHa1 =
        client(ClientAuthenticator.forAnyRealm("4712").ha1(DigestAlgorithm.MD5, ha1));

    for (String method : new String[] {"REGISTER", "REGISTER", "MESSAGE", "INVITE", "REGISTER"}) {
      byPassword.send(own.provider.getNewClientTransaction(request(method, "4711")));
      assertThat(finalStatus()).as(method).isEqualTo(202);
      byHa1.sendStatelessly(own.provider, request(method, "4712"));
      assertThat(finalStatus()).as("a stateless " + method).isEqualTo(202);
    }

    client(ClientAuthenticator.forAnyRealm("4713").password("guess"))
        .sendStatelessly(own.provider, request("REGISTER", "4713"));
    assertThat(AuthenticatingClient.failure(application.nextResponse()))
        .contains(ChallengeOutcome.CREDENTIALS_REJECTED);
  }

  private int finalStatus() throws InterruptedException {
    return application.nextResponse().getResponse().getStatusCode();
  }

  private void start(Path folder, String qop) throws Exception {
    own = new TestStack("udp", Map.of(TestStack.DIALOGS, "off"));
    own.provider.addSipListener(group.wrap(application));
    programs = new Programs(folder);
    programs.write(
        "kamailio.cfg",
        CONFIGURATION.replace("@PORT@", Integer.toString(carrier.getPort())).replace("@QOP@", qop));
    Program kamailio = programs.start("kamailio -DD -E -f kamailio.cfg -Y . -w .");
    try (var probe = new UdpPeer()) {
      await()
          .atMost(UdpPeer.PATIENCE)
          .until(
              () -> {
                assertThat(kamailio.isAlive()).as(kamailio::output).isTrue();
                probe.send(probe.request("OPTIONS", "probe").text(), carrier);
                return !probe.received(message -> message.status() == 200).isEmpty();
              });
    }
  }

  private AuthenticatingClient client(ClientAuthenticator.Builder account) {
    return group.client(account.build(), carrier);
  }

  private Request request(String method, String user) throws Exception {
    return TestStack.parse(
        TextRequest.of(method, user, UUID.randomUUID().toString())
            .replace("127.0.0.1:5070", "127.0.0.1:" + own.address.getPort())
            .with("Route", "<sip:127.0.0.1:" + carrier.getPort() + ";lr>")
            .text());
  }
}
