package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.proxy.identity.Country;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which dialled numbers {@code --route prefix:} sends to a carrier. */
class CarrierRoutesTest extends Hosting {
  private final Party world = carrierAt("127.0.0.9");
  private final Party britain = carrierAt("127.0.0.10");
  private final Party local = carrierAt("127.0.0.11");

  private Party carrierAt(String address) {
    return new Party(lab.own(new UdpPeer(address)), "carrier", "carrier.example");
  }

  private ProxyBuilder routes(ProxyBuilder settings) {
    return settings
        .trust("127.0.0.8/29")
        .route("prefix:+", Lab.url(world.peer))
        .route("prefix:+44", Lab.url(britain.peer))
        .route("prefix:911", Lab.url(local.peer))
        .route("prefix:1", Lab.url(local.peer));
  }

  @ParameterizedTest
  @CsvSource({
    "+33199000000, world, +33199000000",
    "+442079460000, britain, +442079460000",
    "tel:+44-20-7946-0000, britain, +442079460000",
    "011442079460000, britain, +442079460000",
    "3125550100, world, +13125550100",
    "911, local, 911",
    "112, local, 112"
  })
  void longestPrefixWinsAndTheHostIsRewritten(String dialled, String name, String number)
      throws Exception {
    start(this::routes);
    Party carrier = Map.of("world", world, "britain", britain, "local", local).get(name);

    assertThat(user("100", ACME).call(dialled)).isEqualTo(486);

    assertThat(carrier.rung().asRequest().requestUri())
        .isEqualTo(
            "sip:"
                + number
                + "@"
                + carrier.peer.hostPort()
                + (number.startsWith("+") ? ";user=phone" : ""));
  }

  @Test
  void realmWithNoCountryHasNoNationalNumbers() throws Exception {
    start(this::routes);

    assertThat(user("100", GLOBEX).call("3125550100")).isEqualTo(480);
  }

  @Test
  void realmWithNoCountryTakesTheProxysNumberPlan() throws Exception {
    addUsers(GLOBEX, "owner");
    admin("user number add owner +13125550177 --realm globex.example");
    start(proxy -> routes(proxy).numberPlan(Country.of("US")));

    assertThat(user("owner", GLOBEX).callAs("3125550177", "3125550100")).isEqualTo(486);

    assertThat(world.rung().asRequest().requestUri()).startsWith("sip:+13125550100@");
    assertThat(user("100", GLOBEX).callAs("3125550177", "3125550100")).isEqualTo(403);
  }

  @Test
  void foreignNumberWithNoPlusIsNotTakenForANationalOne() throws Exception {
    start(this::routes);

    assertThat(user("100", ACME).call("442079460000")).isEqualTo(480);
    world.assertNeverRung();
  }

  @Test
  void offlineOrDisabledExtensionNeverGoesToACarrier() throws Exception {
    addUsers(ACME, "102", "+13125550199");
    admin("user disable 102 --realm acme.example");
    start(this::routes);

    for (String offline : List.of("101", "102", "+13125550199", "3125550199", PBX_NUMBER)) {
      assertThat(user("100", ACME).call(offline)).as(offline).isEqualTo(480);
    }
    List.of(world, local).forEach(Party::assertNeverRung);
  }

  @Test
  void emergencyCallGoesOutWhenNoServerCanSayThatItIsNoExtension(@TempDir Path files)
      throws Exception {
    admin("backup edge --out " + files.resolve("backup"));
    start(clientInAnOutage(files.resolve("backup")), this::routes);

    assertThat(user("100", ACME).call("101")).isEqualTo(480);
    assertThat(user("100", ACME).call("199")).isEqualTo(480);
    local.assertNeverRung();
    assertThat(user("100", ACME).call("911")).isEqualTo(486);
    assertThat(user("100", ACME).call("+33199000000")).isEqualTo(486);
  }

  @Test
  void carriersCallIsNeverSentToACarrier() throws Exception {
    start(this::routes);

    for (String number : List.of("+33199000000", "+442079460000", PBX_NUMBER)) {
      assertThat(world.exchange(world.invite("+4930000000", number + "@127.0.0.1")).status())
          .as(number)
          .isEqualTo(480);
    }
    List.of(world, britain).forEach(Party::assertNeverRung);
  }

  @Test
  void strangerReachesNumbersWithAllowInboundButNoCarrier() throws Exception {
    start(settings -> routes(settings).allowInbound(true));
    user("pbx", ACME).registered();
    Party stranger = user("someone", "example.net");

    assertThat(stranger.exchange(stranger.invite(PBX_NUMBER + "@" + ACME)).status()).isEqualTo(486);
    assertThat(stranger.exchange(stranger.invite("+33199000000@" + ACME)).status()).isEqualTo(407);
    world.assertNeverRung();
  }

  @Test
  void realmHasItsOwnCarrier() throws Exception {
    Party own = carrierAt("127.0.0.12");
    start(settings -> routes(settings).route(GLOBEX, "prefix:+", Lab.url(own.peer)));

    assertThat(user("100", GLOBEX).call("+33199000000")).isEqualTo(486);
    assertThat(user("100", ACME).call("+33199000000")).isEqualTo(486);

    assertThat(own.rung().header("From")).contains(GLOBEX);
    assertThat(world.rung().header("From")).contains(ACME);
  }

  @Test
  void statelessCancelFollowsItsInvite() throws Exception {
    start(settings -> routes(settings).stateless(true));
    britain.idle();
    Party phone = user("100", ACME);
    TextRequest invite =
        new Caller(phone.peer, lab.address(), "100", ACME, passwordIn(ACME), Scheme.DIGEST)
            .answered(phone.invite("011442079460000"));

    phone.peer.send(invite.text(), lab.address());
    WireMessage delivered = britain.rung();
    phone.peer.send(Dialogs.cancel(invite).text(), lab.address());

    WireMessage cancel = britain.peer.take(message -> message.isRequest("CANCEL"));
    assertThat(cancel.asRequest().requestUri()).isEqualTo(delivered.asRequest().requestUri());
    assertThat(cancel.header("Via")).isEqualTo(delivered.header("Via"));
  }
}
