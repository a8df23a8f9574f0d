package dev.proxychain.examples.phone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.AccountKey;
import dev.proxychain.Authenticator;
import dev.proxychain.DigestAlgorithm;
import dev.proxychain.Scheme;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.proxy.SipProxy;
import dev.proxychain.proxy.routing.SecurityAgreement;
import dev.proxychain.proxy.transport.TlsFiles;
import dev.proxychain.runtime.cli.Cli;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.conformance.UdpPeer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The three commands against the real proxy. */
class PhoneCommandsTest {
  private static final String PASSWORD = "pässwörd 1";

  private final InputStream standardInput = System.in;
  private final TestIssuer issuer = new TestIssuer().user("alice", PASSWORD).user("bob", PASSWORD);
  private final List<String> shared = new ArrayList<>(List.of("--realm=example.com"));
  @TempDir Path folder;
  private SipProxy proxy;

  private record Run(CompletableFuture<Integer> exit, StringWriter out, StringWriter err) {
    void assertExits(int status, String text) {
      assertThat(exit).succeedsWithin(UdpPeer.PATIENCE).as("%s%s", out, err).isEqualTo(status);
      assertThat((status == 0 ? out : err).toString()).contains(text);
      assertThat(err.toString().lines()).hasSizeLessThanOrEqualTo(2);
    }
  }

  @AfterEach
  void stop() {
    System.setIn(standardInput);
    proxy.close();
  }

  @ParameterizedTest
  @CsvSource({
    "udp, PROXYCHAIN, pc",
    "tcp, PROXYCHAIN, pc",
    "tls, PROXYCHAIN, pc",
    "udp, DIGEST, 'pc,digest'",
    "udp, PROXYCHAIN_V1_SHA_1, pc1"
  })
  void oneCommandCallsTheOther(String transport, Scheme scheme, String auth) throws IOException {
    start(transport, scheme, "127.0.0.1");
    shared.addAll(List.of("--password-stdin", "--auth=" + auth));
    Run bob = run(new AnswerCommand(), PASSWORD, "--user=bob", "--calls=1");
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(() -> bob.exit.isDone() || bob.out.toString().startsWith("ready"));
    assertThat(bob.err.toString()).isEmpty();

    run(new CallCommand(), PASSWORD, "bob", "--user=alice", "--duration=0")
        .assertExits(0, "hung up");

    bob.assertExits(0, "ended sip:alice@example.com");
    run(new CallCommand(), PASSWORD, "bob", "--user=alice").assertExits(1, "target is registered");
  }

  @Test
  void aKeyRegistersAndAWrongPasswordDoesNot() throws IOException {
    start("udp", Scheme.PROXYCHAIN, "127.0.0.1");
    String key = AccountKey.fromPassword("alice", "example.com", PASSWORD).toHex();

    register(key, "--key-stdin").assertExits(0, "registered alice@example.com for 60 s");
    register("guess", "--password-stdin").assertExits(1, "403 Forbidden. Check --user");
  }

  @Test
  void digestIsNotAnsweredUnlessAllowed() throws IOException {
    start("udp", Scheme.DIGEST, "127.0.0.1");

    register(PASSWORD, "--password-stdin").assertExits(1, "needs --auth digest");
  }

  @Test
  void aCertificateForAnotherNameOrFromAnotherCaIsRefused() throws IOException {
    start("tls", Scheme.PROXYCHAIN, "other.example.com");
    register(PASSWORD, "--password-stdin").assertExits(1, "--tls-ca");
    proxy.close();

    shared.removeIf(option -> !option.startsWith("--realm"));
    start("tls", Scheme.PROXYCHAIN, "127.0.0.1");
    Files.writeString(folder.resolve("ca"), TestAuthority.root("Other", Instant.now()).chainPem());
    register(PASSWORD, "--password-stdin").assertExits(1, "--tls-ca");

    assertThat(issuer.fetches()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"'tls,digest', tls", "digest, digest"})
  void phonesAgreeOnSecurityAndThenCall(String offered, String agreed) throws IOException {
    startForAgreement();
    shared.addAll(
        List.of("--proxy=udp://127.0.0.1:" + proxy.address().getPort(), "--password-stdin"));
    register(PASSWORD, "--expires=60").assertExits(1, "421 Extension Required. The proxy wants");
    shared.add("--sec-agree=" + offered);
    if (agreed.equals("tls")) {
      shared.add("--tls-ca=" + folder.resolve("ca"));
    }
    Run bob = run(new AnswerCommand(), PASSWORD, "--user=bob", "--calls=1");
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(() -> bob.exit.isDone() || bob.out.toString().contains("ready"));

    run(new CallCommand(), PASSWORD, "bob", "--user=alice", "--duration=0")
        .assertExits(0, "hung up");

    bob.assertExits(0, "agreed on " + agreed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "tls;q=0.2,|''|494 Security Agreement Required. The list",
        "Proxy-Authenticate|X-Lost|no Digest challenge",
        "Security-Server|X-Lost|lists no tls or digest",
        "SIP/2.0 494|SIP/2.0 200|in place of its list"
      })
  void phoneFailsIfTheProxysListIsChangedOnItsWay(String text, String changed, String complaint)
      throws IOException {
    startForAgreement();
    try (var wire = new UdpPeer()) {
      var phone = new AtomicReference<InetSocketAddress>();
      wire.onMessage(
          message -> {
            if (message.status() == 0) {
              phone.set(message.source());
              wire.send(message.text(), proxy.address());
            } else if (message.header("CSeq").endsWith("OPTIONS")) {
              wire.send(
                  message.text().replace("tls;q=0.2,", "").replace(text, changed), phone.get());
            } else {
              wire.send(message.text(), phone.get());
            }
          });
      shared.addAll(List.of("--proxy=udp://" + wire.hostPort(), "--sec-agree=tls,digest"));

      register(PASSWORD, "--password-stdin").assertExits(1, complaint);
    }
  }

  private void startForAgreement() throws IOException {
    proxy =
        SipProxy.builder()
            .listen("udp://127.0.0.1:0")
            .listen("tls://127.0.0.1:0")
            .tls(certify("127.0.0.1"))
            .securityAgreement(SecurityAgreement.Policy.REQUIRE)
            .authentication(
                Authenticator.builder()
                    .credentials(issuer)
                    .digestAlgorithms(DigestAlgorithm.SHA_256, DigestAlgorithm.MD5))
            .start();
    shared.addAll(List.of("--auth=pc,digest", "--tls-port=" + proxy.endpoints().get(1).port()));
  }

  private TlsFiles certify(String name) throws IOException {
    TestAuthority root = TestAuthority.root("Root", Instant.now());
    TestAuthority own = root.issue(name, TestAuthority.keyPair("P-256"), Instant.now());
    write("ca", root.chainPem());
    return new TlsFiles(write("cert", own.chainPem()), write("key", own.keyPem()), null, false);
  }

  @Test
  void wrongUsageExitsWith2() throws IOException {
    start("udp", Scheme.PROXYCHAIN, "127.0.0.1");

    register(PASSWORD, "--expires=60").assertExits(2, "either --password-stdin or --key-stdin");
    run(new RegisterCommand(), PASSWORD, "--user=alice", "--password-stdin", "--sec-agree=digest")
        .assertExits(2, "needs digest in --auth");
    run(new CallCommand(), PASSWORD, "b ob", "--user=alice", "--password-stdin")
        .assertExits(2, "not a SIP address");
  }

  private void start(String transport, Scheme scheme, String certifiedName) throws IOException {
    var settings =
        SipProxy.builder()
            .listen(transport + "://127.0.0.1:0")
            .authentication(Authenticator.builder().credentials(issuer).schemes(scheme));
    if (transport.equals("tls")) {
      settings.tls(certify(certifiedName));
      shared.add("--tls-ca=" + folder.resolve("ca"));
    }
    proxy = settings.start();
    shared.add("--proxy=" + transport + "://127.0.0.1:" + proxy.address().getPort());
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Run register(String secret, String option) {
    return run(new RegisterCommand(), secret, "--user=alice", option);
  }

  private Run run(Object command, String secret, String... own) {
    List<String> args = new ArrayList<>(shared);
    args.addAll(List.of(own));
    System.setIn(new ByteArrayInputStream((secret + "\n").getBytes(UTF_8)));
    var out = new StringWriter();
    var err = new StringWriter();
    return new Run(
        CompletableFuture.supplyAsync(
            () ->
                Cli.run(
                    command,
                    new PrintWriter(out),
                    new PrintWriter(err),
                    args.toArray(String[]::new)),
            task -> new Thread(task).start()),
        out,
        err);
  }
}
