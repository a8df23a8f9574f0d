package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.proxy.identity.SigningFilter;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.net.URI;
import java.security.KeyPairGenerator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Accounts that own numbers, are limited to networks, or are known by their address. */
class TrunksTest extends Hosting {
  private static final String ASSERTED = "P-Asserted-Identity";
  private static final String ABROAD = "+442079460000";

  private final Party carrier =
      new Party(lab.own(new UdpPeer("127.0.0.9")), "carrier", "carrier.example");

  private void startWithCarrier() throws Exception {
    start(settings -> settings.trust("127.0.0.9").route("prefix:+", Lab.url(carrier.peer)));
  }

  @ParameterizedTest
  @CsvSource({
    "globex.example, +12025550142",
    "globex.example, tel:+1-202-555-0142",
    "globex.example, +12025550142@acme.example",
    "globex.example, 12025550142",
    "acme.example, 2025550142",
    "acme.example, 01112025550142"
  })
  void numberReachesItsOwnerFromAnyRealm(String realm, String dialled) throws Exception {
    startWithCarrier();
    Party pbx = user("pbx", ACME).registered();

    assertThat(user("100", realm).call(dialled)).isEqualTo(486);

    assertThat(pbx.rung().asRequest().requestUri())
        .isEqualTo("sip:" + PBX_NUMBER + "@" + pbx.peer.hostPort());
    carrier.assertNeverRung();
  }

  @Test
  void carrierCallsANumberAndBothSidesCanHangUp() throws Exception {
    startWithCarrier();

    carrier.talkTo(
        user("pbx", ACME).registered(), carrier.invite(ABROAD, PBX_NUMBER + "@127.0.0.1"), false);
  }

  @Test
  void trunkCallsOutOnItsRangeAndBothSidesCanHangUp() throws Exception {
    startWithCarrier();
    Party pbx = user("pbx", ACME);

    pbx.talkTo(carrier, pbx.invite(PBX_NUMBER, ABROAD), true);
  }

  @ParameterizedTest
  @CsvSource({
    "+12025550100, , <sip:+12025550100@acme.example>",
    "2025550199, , <sip:+12025550199@acme.example>",
    "tel:+12025550142, , <tel:+12025550142>",
    "+12025550142@192.0.2.7, , <sip:+12025550142@acme.example>",
    "pbx, <tel:+12025550150>, <tel:+12025550150>",
    "anonymous@anonymous.invalid, <sip:+12025550150@acme.example>, <sip:+12025550150@acme.example>",
    "pbx, <tel:+12025550200>, <sip:pbx@acme.example>"
  })
  void assertsTheNumberThatItShowsIfItOwnsIt(String from, String preferred, String asserted)
      throws Exception {
    startWithCarrier();
    Party pbx = user("pbx", ACME);
    TextRequest invite = pbx.invite(from, ABROAD);

    pbx.complete(preferred == null ? invite : invite.with("P-Preferred-Identity", preferred));

    WireMessage delivered = carrier.rung();
    assertThat(delivered.headers(ASSERTED)).containsExactly(asserted);
    assertThat(delivered.headers("P-Preferred-Identity")).isEmpty();
  }

  @Test
  void numberThatItDoesNotOwnIsRefused() throws Exception {
    startWithCarrier();

    assertThat(user("pbx", ACME).callAs("+12025550099", ABROAD)).isEqualTo(403);
    assertThat(user("pbx", ACME).callAs("+12025550200", ABROAD)).isEqualTo(403);
    assertThat(user("100", ACME).callAs(PBX_NUMBER, ABROAD)).isEqualTo(403);
    assertThat(user("100", GLOBEX).callAs(PBX_NUMBER, ABROAD)).isEqualTo(403);
    assertThat(user("100", ACME).registerAs(PBX_NUMBER + "@" + ACME)).isEqualTo(403);
    carrier.assertNeverRung();
  }

  @ParameterizedTest
  @CsvSource({
    "pbx, acme.example, +12025550142, true",
    "pbx, acme.example, 12025550142, true",
    "pbx, acme.example, 2025550142, false",
    "12025550142, globex.example, 12025550142, false"
  })
  void signsANumberOnlyInASpellingThatIsItsOwnEverywhere(
      String name, String realm, String from, boolean signed) throws Exception {
    if (!name.equals("pbx")) {
      addUser(realm, name);
    }
    var generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    var key =
        SigningKey.of(
            IdentityAlgorithm.ES256,
            generator.generateKeyPair().getPrivate(),
            URI.create("https://example.com/key.pem"));
    var filter =
        new SigningFilter(lab.own(IdentitySigner.builder(key).build()), List.of(), lab.metrics);
    start(settings -> settings.route("prefix:+", Lab.url(carrier.peer)).filter(filter));

    assertThat(user(name, realm).callAs(from, ABROAD)).isEqualTo(486);

    assertThat(carrier.rung().headers("Identity")).hasSize(signed ? 1 : 0);
  }

  @Test
  void callerIdStandsInOnAForwardedCall() throws Exception {
    addUser(ACME, "forwarder --caller-id +12025550100");
    startWithCarrier();
    Party trunk = user("forwarder", ACME);

    trunk.complete(
        trunk.invite("+33199000000", ABROAD).with("Diversion", "<sip:+12025550100@acme.example>"));

    WireMessage delivered = carrier.rung();
    assertThat(delivered.headers(ASSERTED)).containsExactly("<sip:+12025550100@acme.example>");
    assertThat(delivered.header("From")).contains("+33199000000");
    assertThat(trunk.registerAs("101@" + ACME)).isEqualTo(403);
  }

  @Test
  void numberMovesToAnotherRealmWhileTheProxyRuns() throws Exception {
    admin("user number add 101 +12025550300..+12025550309 --realm acme.example");
    startWithCarrier();
    user("101", ACME).registered();
    Party next = user("101", GLOBEX).registered();
    assertThat(user("101", ACME).callAs("+12025550305", ABROAD)).isEqualTo(486);

    admin("user number remove 101 +12025550305 --realm acme.example");
    admin("user number add 101 +12025550305 --realm globex.example");

    soon().until(() -> next.callAs("+12025550305", ABROAD) == 486);
    assertThat(user("101", ACME).callAs("+12025550305", ABROAD)).isEqualTo(403);
    assertThat(user("101", ACME).callAs("+12025550306", ABROAD)).isEqualTo(486);
    assertThat(user("100", ACME).call("+12025550305")).isEqualTo(486);
    assertThat(next.rung().asRequest().requestUri()).startsWith("sip:+12025550305@");
  }

  @Test
  void sharedAliasRingsAllItsHolders() throws Exception {
    addUser(ACME, "sales1 --alias tel:+12025550400");
    addUser(ACME, "sales2 --alias tel:+12025550400");
    addUser(GLOBEX, "copycat --alias tel:+12025550400");
    start();
    List<Party> holders =
        List.of(user("sales1", ACME).registered(), user("sales2", ACME).registered());
    Party copycat = user("copycat", GLOBEX).registered();

    assertThat(user("100", ACME).call("+12025550400")).isEqualTo(486);

    assertThat(holders).allMatch(holder -> holder.rung().header("To").contains("+12025550400"));
    copycat.assertNeverRung();
  }

  @Test
  void aliasTakesNoCallOfAnotherAccountOrItsNumber() throws Exception {
    addUser(ACME, "assistant --alias sip:101@acme.example --alias tel:" + PBX_NUMBER);
    start();
    Party assistant = user("assistant", ACME).registered();

    assertThat(user("100", ACME).call("101")).isEqualTo(480);
    assertThat(user("100", ACME).call(PBX_NUMBER)).isEqualTo(480);
    assistant.assertNeverRung();
  }

  @Test
  void aliasSpeaksForNoOtherRealm() throws Exception {
    addUser(GLOBEX, "mimic --alias tel:" + PBX_NUMBER);
    startWithCarrier();

    assertThat(user("mimic", GLOBEX).callAs(PBX_NUMBER, ABROAD)).isEqualTo(403);
    carrier.assertNeverRung();
  }

  @Test
  void sourceLimitsAnAccountThatKnowsItsPassword() throws Exception {
    addUser(ACME, "office --source 127.0.0.4/31");
    start();

    assertThat(new Party(lab.own(new UdpPeer("127.0.0.5")), "office", ACME).call("101"))
        .isEqualTo(480);
    Party elsewhere = new Party(lab.own(new UdpPeer("127.0.0.6")), "office", ACME);
    assertThat(elsewhere.call("101")).isEqualTo(403);
    assertThat(elsewhere.using(Scheme.PROXYCHAIN).registerAs("office@" + ACME)).isEqualTo(403);
  }

  /** Adds a trunk of globex with no secret, at 127.0.0.N, which owns +1202555N00 to +1202555N99. */
  private Party gateway(int n) {
    var gateway = new Party(lab.own(new UdpPeer("127.0.0." + n)), "gw" + n, GLOBEX);
    admin(
        "user add gw%1$d --source 127.0.0.%1$d --contact sip:%2$s --realm globex.example"
            .formatted(n, gateway.peer.hostPort()));
    admin(
        "user number add gw%1$d +1202555%1$d00..+1202555%1$d99 --realm globex.example"
            .formatted(n));
    return gateway;
  }

  @Test
  void trunkWithNoSecretIsKnownByItsAddressAndGetsOnlyItsOwn() throws Exception {
    Party gateway = gateway(20);
    startWithCarrier();
    Party atAcme = user("101", ACME).registered();

    TextRequest invite =
        gateway.invite("+12025552007@127.0.0.20", ABROAD).with(ASSERTED, "<tel:+19995550100>");
    assertThat(gateway.exchange(invite).status()).isEqualTo(486);
    assertThat(carrier.rung().headers(ASSERTED))
        .containsExactly("<sip:+12025552007@globex.example>");

    assertThat(gateway.exchange(gateway.invite(PBX_NUMBER, ABROAD)).status()).isEqualTo(403);
    assertThat(gateway.exchange(gateway.invite("100", ABROAD)).status()).isEqualTo(407);
    assertThat(gateway.exchange(gateway.invite("+12025552007", "101@" + ACME)).status())
        .isEqualTo(403);
    atAcme.assertNeverRung();
    Party stranger = user("gw20", GLOBEX);
    assertThat(stranger.callAs("+12025552007", ABROAD)).isEqualTo(403);
  }

  @Test
  void trunkWithNoSecretMakesAndTakesCallsUntilItIsDisabled() throws Exception {
    Party gateway = gateway(21);
    startWithCarrier();
    Party phone = user("100", ACME);

    assertThat(phone.call("+12025552107")).isEqualTo(486);
    assertThat(gateway.rung().asRequest().requestUri())
        .isEqualTo("sip:+12025552107@" + gateway.peer.hostPort());
    phone.talkTo(gateway, phone.invite("+12025552107"), true);
    gateway.talkTo(carrier, gateway.invite("+12025552107", ABROAD), false);

    admin("user disable gw21 --realm globex.example");
    soon().until(() -> gateway.exchange(gateway.invite("+12025552107", "nobody")).status() == 407);
    assertThat(phone.call("+12025552107")).isEqualTo(480);
  }

  @Test
  void phoneOnATrunksNetworkIsStillItself() throws Exception {
    gateway(22);
    startWithCarrier();
    Party phone = new Party(lab.own(new UdpPeer("127.0.0.22")), "100", ACME).registered();

    assertThat(phone.call(ABROAD)).isEqualTo(486);
    assertThat(carrier.rung().headers(ASSERTED)).containsExactly("<sip:100@acme.example>");
  }
}
