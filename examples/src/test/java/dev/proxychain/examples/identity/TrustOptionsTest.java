package dev.proxychain.examples.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.Passport;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.testing.TestAdministrator;
import dev.proxychain.proxy.service.Roles;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The options for keys and trust, against a stand-in STI-PA on loopback. */
class TrustOptionsTest {
  private static final String CALLER = "12025550100";
  private static final List<String> CALLEE = List.of("12025550199");

  @TempDir Path directory;

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private MeterRegistry metrics;
  private IdentityOptions options;
  private Carrier carrier;
  private Roles roles;

  @BeforeEach
  void publish() throws Exception {
    carrier = new Carrier(directory);
    parts.push(carrier);
  }

  @AfterEach
  void stop() throws Exception {
    while (!parts.isEmpty()) {
      parts.pop().close();
    }
  }

  private IdentityOptions parse(String line) {
    options = new IdentityOptions();
    new CommandLine(options)
        .registerConverter(InetSocketAddress.class, HostPort::parse)
        .parseArgs(Invocation.arguments(directory, line));
    return options;
  }

  private void start(String line) throws IOException {
    metrics = new SimpleMeterRegistry();
    roles = parse(line).startRoles(parts::push, metrics);
  }

  private String identity() {
    var passport = Passport.shaken(CALLER, CALLEE, Origination.of(Attestation.A));
    return ((IdentityHeaders) roles.signing().signer().sign(passport).join()).identity();
  }

  private String verdict(String identity) {
    return roles.verifying().verifier().verify(CALLER, CALLEE, List.of(identity)).join().toString();
  }

  private boolean verifies(String identity) {
    return !verdict(identity).matches("\\d{3} .*");
  }

  private double gauge(String name, String tag, String value) {
    return metrics.get("proxychain.identity." + name).tag(tag, value).gauge().value();
  }

  private static void eventually(Callable<Boolean> condition) {
    await().atMost(Duration.ofSeconds(60)).ignoreExceptions().until(condition);
  }

  @Test
  void aRenewalIsSignedWithAndServedBesideTheOldCertificate() throws Exception {
    String web = "127.0.0.1:" + Programs.freePort();
    carrier.install(carrier.certify(Instant.now().minus(Duration.ofDays(360))));
    start(
        "--identity-key ~/key.pem --identity-cert ~/chain.pem --identity-serve "
            + web
            + " --identity-cert-url http://"
            + web
            + "/{serial}.cer"
            + carrier.verifying());
    String before = identity();
    assertThat(gauge("certificate.remaining.seconds", "key", "signing"))
        .isBetween(4 * 86400.0, 5 * 86400.0);
    assertThat(options.problem().get()).contains("signing certificate expires");

    TestAuthority renewed = carrier.certify(Instant.now());
    carrier.write("chain.pem", renewed.chainPem());
    eventually(() -> options.problem().get().contains("belongs to another key"));
    assertThat(identity()).endsWith(before.substring(before.indexOf(';')));
    carrier.write("key.pem", renewed.keyPem());
    eventually(() -> options.problem().isEmpty());

    String url = "http://%s/%x.cer".formatted(web, renewed.certificate().getSerialNumber());
    assertThat(identity()).contains(url).matches(this::verifies);
    assertThat(before).doesNotContain(url).matches(this::verifies);
    assertThat(gauge("certificate.remaining.seconds", "key", "signing"))
        .isGreaterThan(360 * 86400.0);
    HttpResponse<String> served =
        HttpClient.newHttpClient()
            .send(
                HttpRequest.newBuilder(URI.create(url)).build(),
                HttpResponse.BodyHandlers.ofString());
    assertThat(served.body()).isEqualTo(renewed.chainPem());
    assertThat(served.headers().firstValue("Cache-Control")).hasValue("public, max-age=86400");
  }

  @Test
  void aReloadMovesToOtherFilesAndAnotherUrlTogetherOrNotAtAll() throws Exception {
    start(carrier.signing() + carrier.verifying());
    IdentityOptions running = options;
    TestAuthority renewed = carrier.certify(Instant.now());
    carrier.write("new-chain.pem", renewed.chainPem());
    carrier.write("new-key.pem", renewed.keyPem());
    carrier.published.put("/new-chain.pem", Files.readAllBytes(directory.resolve("new-chain.pem")));
    String halfWay = carrier.signing().replace("/chain.pem", "/new-chain.pem");
    assertThatThrownBy(() -> running.reload(parse(halfWay))).hasMessageContaining("another key");
    assertThat(identity()).contains("/chain.pem").matches(this::verifies);
    running.reload(parse(halfWay.replace("/key.pem", "/new-key.pem")));
    assertThat(identity()).contains("/new-chain.pem").matches(this::verifies);
    carrier.write("new-key.pem", "damaged");
    eventually(() -> running.problem().get().contains("new-key.pem"));
  }

  @Test
  void anExpiredCertificateDoesNotReplaceAGoodOne() throws Exception {
    start(carrier.signing() + carrier.verifying());
    carrier.install(carrier.certify(Instant.now().minus(Duration.ofDays(400))));
    eventually(() -> options.problem().get().contains("Renew it"));
    assertThat(identity()).matches(this::verifies);
  }

  @Test
  void changedAnchorsReachCachedCertificates() throws Exception {
    start(
        carrier.signing()
            + "--identity-trust ~/ca.pem --identity-no-crl-fetch"
            + Carrier.fetching());
    assertThat(identity()).matches(this::verifies);
    carrier.write("ca.pem", carrier.administrator.root.chainPem());
    eventually(() -> verdict(identity()).startsWith("437"));
    carrier.write("ca.pem", carrier.root.chainPem());
    eventually(() -> verifies(identity()));
  }

  @Test
  void aRestartInAnOutageUsesTheLastGoodListsAndRaisesTheAlarm() throws Exception {
    start(carrier.signing() + carrier.verifying());
    assertThat(identity()).matches(this::verifies);
    eventually(() -> gauge("list.remaining.seconds", "list", "crl") > 80_000);
    assertThat(gauge("list.failing", "list", "ca_list")).isZero();
    assertThat(options.problem()).isEmpty();

    carrier.published.keySet().retainAll(List.of("/chain.pem"));
    start(carrier.signing() + carrier.verifying());
    assertThat(identity()).matches(this::verifies);
    assertThat(gauge("list.failing", "list", "ca_list")).isOne();
    assertThat(gauge("list.failing", "list", "crl")).isOne();
    assertThat(options.problem().get()).contains("goes stale at", "answered 404");
  }

  @Test
  void aCaListFileOfAnotherSignerStopsTheStart() throws Exception {
    var impostor = new TestAdministrator(carrier.site, Clock.systemUTC());
    Files.write(directory.resolve("list.json"), impostor.caList(1, carrier.root.chain()));
    assertThatThrownBy(
            () ->
                start(
                    "--identity-pa-trust ~/pa.pem --identity-ca-list ~/list.json"
                        + Carrier.fetching()))
        .hasMessageContaining("not signed by the policy administrator");
    assertThatThrownBy(() -> start("--identity-ca-list ~/list.json"))
        .hasMessageContaining("need --identity-pa-trust");
  }

  @Test
  void aCheckOpensNoPortAndKeepsNothing() throws Exception {
    String taken =
        " --identity-verify verstat --identity-serve " + URI.create(carrier.site).getAuthority();
    parse(carrier.signing() + carrier.verifying() + taken).check();
    assertThat(directory.resolve("pa.pem.lists")).doesNotExist();
    carrier.write("pa.pem", "damaged");
    assertThatThrownBy(() -> parse(carrier.signing() + carrier.verifying() + taken).check())
        .hasMessageContaining("pa.pem is not");
  }

  @Test
  void theVerifyCommandFollowsTheAdministrator() throws Exception {
    start(carrier.signing());
    carrier.write(
        "signed.sip",
        TextRequest.of("INVITE", "+" + CALLER, "call")
            .replace("bob@", "+" + CALLEE.get(0) + "@")
            .with("Identity", identity())
            .text());
    String verify = "verify ~/signed.sip --fetch-http --fetch-from 127.0.0.1 ";
    String listed = verify + "--pa-trust ~/pa.pem --ca-list " + carrier.site + "/ca-list ";
    assertThat(Invocation.of(directory, listed).succeeded()).contains("attest: A");
    Invocation.of(directory, verify + "--trust ~/ca.pem").failed(1, "policy administrator's root");
    Invocation.of(directory, verify + "--ca-list ~/list").failed(2, "needs --pa-trust");
    Invocation.of(directory, verify).failed(2, "Give --trust");

    carrier.published.remove("/chain.pem");
    carrier.published.put("/crl", carrier.administrator.crl(carrier.own.certificate()));
    String given = listed + "--cert ~/chain.pem ";
    Invocation.of(directory, given).failed(1, "revoked");
    Invocation.of(directory, given + "--no-crl-fetch").succeeded();
    Files.write(
        directory.resolve("forged.crl"),
        new TestAdministrator(carrier.site, Clock.systemUTC()).crl());
    Invocation.of(directory, given + "--crl ~/forged.crl").failed(1, "not signed by");
  }
}
