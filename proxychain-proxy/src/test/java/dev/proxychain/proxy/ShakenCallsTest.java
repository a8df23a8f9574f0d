package dev.proxychain.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.Passport;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.proxy.forward.RequestFilter;
import dev.proxychain.proxy.identity.Country;
import dev.proxychain.proxy.identity.EmergencyCalls;
import dev.proxychain.proxy.identity.IdentityFilter;
import dev.proxychain.proxy.identity.SigningFilter;
import dev.proxychain.proxy.identity.VerifyingFilter;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A proxy that signs and verifies as a carrier does, between its accounts and another carrier. */
class ShakenCallsTest extends Hosting {
  private static final String ABROAD = "+442079460000";
  private static final String OUTSIDER = "+13035550100";
  private static final String ASSERTED = "P-Asserted-Identity";

  private final ManualClock clock = new ManualClock();
  private final TestDomain domain = new TestDomain("example.com", clock);
  private final IdentitySigner signer =
      domain.signer(IdentityAlgorithm.ES256).attestation(Attestation.A).build();
  private final Party carrier = peerAt("127.0.0.9");
  private final Party gateway = peerAt("127.0.0.10");
  private final Party untrusted = peerAt("127.0.0.11");
  private IdentityVerifier.Builder verifier = domain.verifier().shakenRules();
  private IdentityPolicy policy = IdentityPolicy.markOnly().signedPriority(List.of());
  private boolean unsignedOnFailure;

  @BeforeAll
  static void addAccounts() {
    admin("realm add british.example --country GB");
    addUser("british.example", "+442079460001");
    addUser(ACME, "lodger --caller-id +13035550199");
    addUser(ACME, "+12025550500 --alias tel:+12025550501");
    admin("user set pbx --caller-id +12025550100 --realm acme.example");
  }

  private Party peerAt(String host) {
    return new Party(lab.own(new UdpPeer(host)), "peer", "carrier.example");
  }

  private void startCarrier(UnaryOperator<ProxyBuilder> more) throws Exception {
    var emergencies = new EmergencyCalls(List.of("4444"), Country.of("AU"));
    var settings =
        new SigningFilter.Settings(
            List.of(),
            List.of("127.0.0.10"),
            () -> Origination.of(Attestation.C),
            unsignedOnFailure,
            emergencies);
    RequestFilter filter =
        new IdentityFilter(
            new SigningFilter(signer, settings, lab.metrics),
            new VerifyingFilter(verifier.build(), policy, true, emergencies, lab.metrics),
            true);
    start(
        proxy -> {
          for (String prefix : List.of("+", "911", "999", "000", "4444")) {
            proxy.route("prefix:" + prefix, Lab.url(carrier.peer));
          }
          proxy.route("prefix:+33", Lab.url(untrusted.peer)).trust("127.0.0.9").trust("127.0.0.10");
          return more.apply(proxy.filter(filter));
        });
  }

  private void startCarrier() throws Exception {
    startCarrier(proxy -> proxy);
  }

  private VerifiedIdentity verified(WireMessage call) {
    Object verdict = domain.verifier().shakenRules().build().verify(call.asRequest()).join();
    assertThat(verdict).as(call.text()).isInstanceOf(VerifiedIdentity.class);
    return (VerifiedIdentity) verdict;
  }

  private String shaken(String callee, Attestation level) {
    Passport claims = Passport.shaken(OUTSIDER, List.of(callee), new Origination(level, "far-end"));
    return ((IdentityHeaders) signer.sign(claims).join()).identity();
  }

  private TextRequest inbound(String callee) {
    return carrier.invite(OUTSIDER, callee + "@" + ACME);
  }

  @ParameterizedTest
  @CsvSource({
    "pbx, +12025550142, 12025550142, A",
    "pbx, 2025550142, 12025550142, A",
    "pbx, anonymous@anonymous.invalid, 12025550100, A",
    "lodger, anonymous@anonymous.invalid, 13035550199, B",
    "lodger, +13035550123, 13035550199, B"
  })
  void attestsByWhetherTheAccountOwnsTheNumber(
      String name, String from, String signed, Attestation level) throws Exception {
    startCarrier();

    assertThat(user(name, ACME).callAs(from, "011442079460000")).isEqualTo(486);

    WireMessage call = carrier.rung();
    assertThat(call.headers("Identity")).hasSize(1);
    assertThat(Base64.getUrlDecoder().decode(call.header("Identity").split("\\.", 3)[1]))
        .asString(UTF_8)
        .contains(
            "\"attest\":\"" + level,
            "\"dest\":{\"tn\":[\"442079460000\"]}",
            "\"orig\":{\"tn\":\"" + signed + "\"}");
  }

  @Test
  void aWithheldNumberStaysAmongTrustedPeers() throws Exception {
    startCarrier();
    Party pbx = user("pbx", ACME).registered();

    pbx.callAs("anonymous@anonymous.invalid", ABROAD);
    assertThat(verified(carrier.rung()).telephoneNumber()).hasValue("12025550100");

    pbx.callAs("anonymous@anonymous.invalid", "+33199000000");
    assertThat(untrusted.rung().headers("Identity")).isEmpty();

    pbx.complete(pbx.invite(PBX_NUMBER, "+33199000000").with("Privacy", "id"));
    assertThat(untrusted.rung().headers("Identity")).as("From shows it anyway").hasSize(1);

    carrier.exchange(
        carrier
            .invite("anonymous@anonymous.invalid", PBX_NUMBER + "@" + ACME)
            .with(ASSERTED, "<tel:" + OUTSIDER + ">")
            .with("Privacy", "id")
            .with("Identity", shaken(PBX_NUMBER, Attestation.A)));
    assertThat(pbx.rung().text())
        .contains("Attestation-Info: A")
        .doesNotContain("Identity:", OUTSIDER);
  }

  @Test
  void aGatewaysCallGetsCAndASignedOneNothingMore() throws Exception {
    startCarrier();
    TextRequest call = gateway.invite(OUTSIDER, ABROAD + "@" + ACME);
    gateway.exchange(call);
    assertThat(verified(carrier.rung()).attestation()).hasValue(Attestation.C);

    String partial = shaken(ABROAD, Attestation.B);
    gateway.exchange(gateway.invite(OUTSIDER, ABROAD + "@" + ACME).with("Identity", partial));
    assertThat(carrier.rung().headers("Identity")).containsExactly(partial);
  }

  @Test
  void aCallThatItsCalleeForwardsVerifiesAtTheNextCarrier() throws Exception {
    startCarrier();
    Party pbx = user("pbx", ACME).registered();
    carrier.exchange(inbound(PBX_NUMBER).with("Identity", shaken(PBX_NUMBER, Attestation.B)));
    TextRequest forwarded =
        pbx.invite(OUTSIDER, ABROAD).with("Identity", pbx.rung().header("Identity"));

    pbx.complete(forwarded);

    VerifiedIdentity caller = verified(carrier.rung());
    assertThat(caller.telephoneNumber()).hasValue("13035550100");
    assertThat(caller.attestation()).hasValue(Attestation.B);
    assertThat(caller.divertedFrom()).containsExactly("12025550142");

    Party lodger = user("lodger", ACME);
    lodger.complete(
        lodger.invite(OUTSIDER, ABROAD).with("Identity", forwarded.headers("Identity").get(0)));
    WireMessage stolen = carrier.rung();
    assertThat(stolen.headers("Identity")).hasSize(1);
    assertThat(stolen.header(ASSERTED)).contains("+13035550199");
  }

  @Test
  void signsADivWhenAnAliasLeadsToAnotherNumber() throws Exception {
    startCarrier();
    Party phone = user("+12025550500", ACME).registered();

    carrier.exchange(
        inbound("+12025550501").with("Identity", shaken("+12025550501", Attestation.A)));
    assertThat(verified(phone.rung()).divertedFrom()).containsExactly("12025550501");

    carrier.exchange(
        inbound("+12025550500").with("Identity", shaken("+12025550500", Attestation.A)));
    assertThat(phone.rung().headers("Identity")).hasSize(1);
  }

  @Test
  void onlyAVerifiedAttestationReachesTheCallee() throws Exception {
    startCarrier();
    Party pbx = user("pbx", ACME).registered();
    UnaryOperator<TextRequest> forge =
        call ->
            call.with("Attestation-Info", "A")
                .with("origination-id", "forged")
                .with("P-Attestation-Indicator", "A");

    carrier.exchange(
        forge.apply(inbound(PBX_NUMBER)).with("Identity", shaken(PBX_NUMBER, Attestation.C)));
    WireMessage call = pbx.rung();
    assertThat(call.headers("Attestation-Info")).containsExactly("C");
    assertThat(call.headers("Origination-Id")).containsExactly("far-end");
    assertThat(call.headers("P-Attestation-Indicator")).isEmpty();

    Party phone = user("100", ACME);
    phone.complete(forge.apply(phone.invite(PBX_NUMBER)));
    assertThat(pbx.rung().text()).doesNotContain("Attestation", "forged");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedCallThatGoesOnTellsBothSidesWhy(boolean stateless) throws Exception {
    startCarrier(proxy -> proxy.stateless(stateless));
    Party pbx = user("pbx", ACME).registered();
    String reason = "STIR;cause=438;text=\"Invalid Identity Header\"";

    WireMessage busy =
        carrier.exchange(inbound(PBX_NUMBER).with("Identity", shaken(ABROAD, Attestation.A)));

    assertThat(busy.status()).isEqualTo(486);
    assertThat(busy.headers("Reason")).containsExactly(reason);
    assertThat(pbx.rung().headers("Reason")).containsExactly(reason);
    assertThat(carrier.exchange(inbound(PBX_NUMBER)).headers("Reason")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHeaderThatFailsBesideAGoodOneIsNamedToItsSigner(boolean stale) throws Exception {
    startCarrier();
    Party pbx = user("pbx", ACME).registered();
    String bad = shaken(stale ? PBX_NUMBER : ABROAD, Attestation.A);
    clock.advance(Duration.ofMinutes(stale ? 2 : 0));

    WireMessage busy =
        carrier.exchange(
            inbound(PBX_NUMBER)
                .with("Identity", bad)
                .with("Identity", shaken(PBX_NUMBER, Attestation.A)));

    assertThat(pbx.rung().header("From")).contains("TN-Validation-Passed");
    assertThat(busy.headers("Reason"))
        .containsExactly(
            "STIR;cause=%s;ppi=\"..%s\""
                .formatted(
                    stale ? "403;text=\"Stale Date\"" : "438;text=\"Invalid Identity Header\"",
                    bad.split("[.;]", 4)[2]));
  }

  @Test
  void showsASignedNameAndDropsAPriorityThatFails() throws Exception {
    startCarrier();
    Party pbx = user("pbx", ACME).registered();
    String claims = "{'dest':{'tn':['12025550142']},'iat':1767225600,'orig':{'tn':'13035550100'},";
    TextRequest call =
        inbound(PBX_NUMBER)
            .replace("From: <", "From: \"Your Bank\" <")
            .with("Identity", shaken(PBX_NUMBER, Attestation.A))
            .with(
                "Identity", domain.passport("rcd", claims + "'rcd':{'nam':'Zo\u00eb \\'<Z>\\''}}"))
            .with("Identity", domain.passport("rph", claims + "'rph':{'auth':['ets.4']}}"));

    carrier.exchange(call.with("Resource-Priority", "ets.4"));
    WireMessage granted = pbx.rung();
    assertThat(granted.header("From"))
        .startsWith("\"Zo\u00eb \\\"<Z>\\\"\" <sip:" + OUTSIDER)
        .contains("tag=");
    assertThat(granted.headers("Resource-Priority")).containsExactly("ets.4");

    carrier.exchange(UdpPeer.withNewBranch(call).with("Resource-Priority", "ets.0"));
    assertThat(pbx.rung().headers("Resource-Priority")).isEmpty();
  }

  @Test
  void oneStrangerCannotFillTheVerifierForAnother() throws Exception {
    policy = IdentityPolicy.require();
    verifier = verifier.certificates(url -> new CompletableFuture<>());
    startCarrier(proxy -> proxy.allowInbound(true));
    user("pbx", ACME).registered();
    String claims = "{'dest':{'tn':['12025550142']},'iat':1767225600,'orig':{'tn':'13035550100'}}";

    for (int n = 0; n < 65; n++) {
      String url = "https://slow.example/" + n;
      String stuck =
          domain.token("{'alg':'ES256','typ':'passport','x5u':'" + url + "'}", claims)
              + ";info=<"
              + url
              + ">";
      TextRequest call = untrusted.invite(OUTSIDER, PBX_NUMBER + "@" + ACME);
      untrusted.peer.send(
          call.with("Identity", String.join(",", Collections.nCopies(8, stuck))).text(),
          lab.address());
      Lab.flush(untrusted.peer, lab.address());
    }

    String good = shaken(PBX_NUMBER, Attestation.A);
    Party other = peerAt("127.0.0.12");
    for (Party stranger : List.of(untrusted, other)) {
      TextRequest call = stranger.invite(OUTSIDER, PBX_NUMBER + "@" + ACME).with("Identity", good);
      assertThat(stranger.exchange(call).status()).isEqualTo(stranger == other ? 486 : 503);
    }
  }

  @Test
  void anExpiredCertificateStopsAllButEmergencyCalls() throws Exception {
    startCarrier();
    Party phone = user("+442079460001", "british.example");
    clock.advance(Duration.ofDays(4000));

    assertThat(phone.call(ABROAD)).isEqualTo(503);
    for (String number : List.of("911", "999", "000", "4444")) {
      assertThat(phone.call(number)).as(number).isEqualTo(486);
      assertThat(carrier.rung().headers("Identity")).isEmpty();
    }
  }

  @Test
  void theOperatorMaySendEveryCallUnsigned() throws Exception {
    unsignedOnFailure = true;
    startCarrier();
    clock.advance(Duration.ofDays(4000));

    assertThat(user("pbx", ACME).callAs(PBX_NUMBER, ABROAD)).isEqualTo(486);

    assertThat(carrier.rung().headers("Identity")).isEmpty();
    assertThat(lab.metrics.counter("proxychain.identity.signing", "outcome", "unavailable").count())
        .isOne();
  }

  @Test
  void anEmergencyCallPassesAStrictVerifierAndDoesNotWaitForAStuckOne() throws Exception {
    policy = IdentityPolicy.require();
    verifier = verifier.certificates(url -> new CompletableFuture<>());
    Party sbc = peerAt("127.0.0.12");
    startCarrier(proxy -> proxy.trust("127.0.0.12"));
    String stuck =
        domain.token(
                "{'alg':'ES256','typ':'passport','x5u':'https://slow.example/c'}",
                "{'dest':{'tn':['000']},'iat':1767225600,'orig':{'tn':'13035550100'}}")
            + ";info=<https://slow.example/c>";

    assertThat(sbc.exchange(sbc.invite(OUTSIDER, ABROAD + "@" + ACME)).status()).isEqualTo(428);
    assertThat(sbc.exchange(sbc.invite(OUTSIDER, "000@" + ACME)).status()).isEqualTo(486);
    assertThat(carrier.rung().header("From")).contains("No-TN-Validation");
    assertThat(sbc.exchange(sbc.invite(OUTSIDER, "000@" + ACME).with("Identity", stuck)).status())
        .isEqualTo(486);
  }
}
