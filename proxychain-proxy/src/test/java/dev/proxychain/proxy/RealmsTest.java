package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Authenticator;
import dev.proxychain.Scheme;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Caller;
import dev.proxychain.testing.conformance.UdpPeer;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Many realms at one proxy, and what keeps them apart. */
class RealmsTest extends Hosting {
  @ParameterizedTest
  @EnumSource(names = {"DIGEST", "PROXYCHAIN"})
  void eachExtensionReachesOnlyItsOwnRealm(Scheme scheme) throws Exception {
    start();
    Party atAcme = user("101", ACME).using(scheme).registered();
    Party atGlobex = user("101", GLOBEX).using(scheme).registered();

    assertThat(user("100", ACME).using(scheme).call("101")).isEqualTo(486);
    assertThat(atAcme.rung().header("From")).contains("100@acme.example");
    assertThat(user("100", ACME).using(scheme).call("101@" + GLOBEX)).isEqualTo(403);
    assertThat(user("100", "example.com").call("101@" + GLOBEX)).isEqualTo(403);
    assertThat(user("100", "example.com").call("101")).isEqualTo(480);
    atGlobex.assertNeverRung();

    assertThat(user("100", GLOBEX).using(scheme).call("101")).isEqualTo(486);
    assertThat(atGlobex.rung().header("From")).contains("100@globex.example");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void bothSidesCanHangUp(boolean stateless) throws Exception {
    start(settings -> settings.stateless(stateless));
    Party caller = user("100", ACME);

    caller.talkTo(user("101", ACME).registered(), caller.invite("101"), true);
  }

  @ParameterizedTest
  @CsvSource({
    "100@acme.example, acme.example",
    "100@SIP.Acme.Example, acme.example",
    "100@globex.example, globex.example",
    "100@example.com, example.com",
    "100@127.0.0.1, example.com",
    "anonymous@anonymous.invalid, globex.example",
    "tel:+12025550142, acme.example"
  })
  void challengesInTheRealmOfTheSender(String from, String realm) throws Exception {
    start();
    Party phone = user("100", GLOBEX);

    assertThat(phone.exchange(phone.invite(from, "101")).headers("Proxy-Authenticate"))
        .isNotEmpty()
        .allMatch(challenge -> challenge.contains("realm=\"" + realm + "\""));
  }

  @Test
  void everyDomainOfARealmIsTheSameAddress() throws Exception {
    start();
    assertThat(user("101", ACME).registerAs("101@sip.acme.example")).isEqualTo(200);

    assertThat(user("100", ACME).call("101")).isEqualTo(486);
    assertThat(user("100", ACME).callAs("100@sip.acme.example", "101@127.0.0.1")).isEqualTo(486);
    assertThat(user("100", GLOBEX).call("101@127.0.0.1")).isEqualTo(480);
  }

  @Test
  void noAccountActsAsItsNamesake() throws Exception {
    start();
    Party victim = user("101", GLOBEX).registered();
    Party intruder = user("100", ACME);

    assertThat(user("100", GLOBEX).knowing(passwordIn(ACME)).call("101")).isEqualTo(403);
    // Its good answer to a challenge in its own realm counts for nothing in another.
    TextRequest answered =
        new Caller(intruder.peer, lab.address(), "100", ACME, passwordIn(ACME), Scheme.DIGEST)
            .answered(intruder.invite("101@" + GLOBEX));
    assertThat(
            intruder
                .exchange(answered.replace("<sip:100@acme.example>", "<sip:100@globex.example>"))
                .status())
        .isEqualTo(407);
    assertThat(intruder.registerAs("100@" + GLOBEX)).isEqualTo(401);
    victim.assertNeverRung();
  }

  @Test
  void nameThatImitatesAnIdIsNobodys() throws Exception {
    start();
    Party victim = user("101", GLOBEX).registered();

    assertThat(user("100", "example.com").call("101%1Fglobex.example")).isIn(400, 480);
    victim.assertNeverRung();
  }

  @Test
  void wrongPasswordsThrottleNoNamesake() throws Exception {
    start();
    Party guesser = user("100", ACME).knowing("wrong");
    soon()
        .until(
            () ->
                guesser.complete(guesser.invite("101")).text().contains("Too Many Failed Logins"));

    assertThat(user("100", GLOBEX).call("101")).isEqualTo(480);
  }

  @Test
  void realmComesAndGoesWhileTheProxyRuns() throws Exception {
    start();
    admin("realm add initech.example");
    addUsers("initech.example", "100", "101");
    Party callee = user("101", "initech.example");
    soon().until(() -> callee.registerAs("101@initech.example") == 200);
    assertThat(user("100", "initech.example").call("101")).isEqualTo(486);

    admin("realm remove initech.example --with-users");
    soon().until(() -> user("100", "initech.example").call("101") == 407);

    // A later customer of the same name inherits no phone.
    admin("realm add initech.example");
    addUsers("initech.example", "100", "101");
    soon().until(() -> user("100", "initech.example").call("101") == 480);
  }

  @Test
  void operatorOpensARealmToAnotherOneWay() throws Exception {
    admin("realm add branch.example");
    addUsers("branch.example", "100");
    start();
    Party branch = user("100", "branch.example").registered();
    user("101", ACME).registered();
    Party caller = user("100", ACME);

    admin("realm set branch.example --allow-calls-from acme.example");
    soon().until(() -> caller.call("100@branch.example") == 486);
    assertThat(user("100", GLOBEX).call("100@branch.example")).isEqualTo(403);
    assertThat(branch.call("101@" + ACME)).isEqualTo(403);
    caller.talkTo(branch, caller.invite("100@branch.example"), true);
  }

  @Test
  void revocationHitsOneRealmsAccount() throws Exception {
    Stream.of(ACME, GLOBEX).forEach(realm -> addUsers(realm, "leaver"));
    start();
    Party leaver = user("leaver", ACME).registered();
    user("leaver", GLOBEX).registered();

    admin("user disable leaver --realm acme.example");

    soon().until(() -> leaver.call("101") == 403);
    assertThat(user("100", ACME).call("leaver")).isEqualTo(480);
    assertThat(user("100", GLOBEX).call("leaver")).isEqualTo(486);
  }

  @Test
  void restrictedProxyServesOnlyItsRealms() throws Exception {
    Path restricted = folder.resolve("restricted.bundle");
    admin("proxy add restricted --realm acme.example --out " + restricted);
    start(client().bundle(restricted), settings -> settings);

    assertThat(user("100", ACME).call("101")).isEqualTo(480);
    assertThat(user("100", GLOBEX).call("101")).isEqualTo(407);
    assertThat(user("100", "example.com").call("101")).isEqualTo(403);

    admin("proxy restrict restricted --realm globex.example");
    soon().until(() -> user("100", GLOBEX).call("101") == 480);
    assertThat(user("100", ACME).call("101")).isEqualTo(407);
  }

  @Test
  void upstreamOfOneRealmGetsItsRequestsAndReachesNoOther() throws Exception {
    Party pbx = user("pbx", ACME);
    start(settings -> settings.upstream(ACME, Lab.url(pbx.peer)));
    Party atGlobex = user("101", GLOBEX).registered();

    assertThat(user("100", ACME).call("101")).isEqualTo(486);
    assertThat(pbx.rung().header("P-Asserted-Identity")).isEqualTo("<sip:100@acme.example>");
    assertThat(pbx.exchange(pbx.invite("100@" + GLOBEX, "101@" + GLOBEX)).status()).isEqualTo(403);
    atGlobex.assertNeverRung();
    assertThat(user("100", GLOBEX).call("101")).isEqualTo(486);
  }

  @Test
  void routeOfARealmComesBeforeThatOfAll() throws Exception {
    Party acmes = user("peer", "example.net");
    Party everyones = user("peer", "example.net");
    start(
        settings ->
            settings.route(ACME, "*", Lab.url(acmes.peer)).route("*", Lab.url(everyones.peer)));

    assertThat(user("100", GLOBEX).call("x@example.net")).isEqualTo(486);
    assertThat(user("100", ACME).call("x@example.net")).isEqualTo(486);

    assertThat(everyones.rung().header("From")).contains(GLOBEX);
    assertThat(acmes.rung().header("From")).contains(ACME);
    // Another of our realms is not abroad.
    assertThat(user("100", ACME).call("101@" + GLOBEX)).isEqualTo(403);
  }

  @Test
  void backupFileAndBindingsServeEveryRealmThroughAnOutage(@TempDir Path files) throws Exception {
    admin("backup edge --out " + files.resolve("backup"));
    int port = UdpPeer.freeAddress().getPort();
    CredentialClient live = lab.own(client().start());
    live.awaitReady(UdpPeer.PATIENCE);
    SipProxy before = lab.start(keeping(files, port, live));
    Party pbx = user("pbx", ACME).registered();
    user("101", GLOBEX).registered();
    before.close();

    CredentialClient alone = lab.own(clientInAnOutage(files.resolve("backup")).start());
    alone.awaitReady(UdpPeer.PATIENCE);
    lab.start(keeping(files, port, alone));

    assertThat(user("100", GLOBEX).call("101")).isEqualTo(486);
    assertThat(user("100", ACME).using(Scheme.PROXYCHAIN).call("101")).isEqualTo(480);
    assertThat(user("100", GLOBEX).call(PBX_NUMBER)).isEqualTo(486);
    assertThat(pbx.rung().asRequest().requestUri()).startsWith("sip:" + PBX_NUMBER + "@");
  }

  private ProxyBuilder keeping(Path files, int port, CredentialClient client) {
    return lab.settings(port)
        .authentication(Authenticator.builder().credentials(client))
        .bindingsFile(files.resolve("bindings"));
  }
}
