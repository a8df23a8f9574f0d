package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.Installation.WRONG_PASSWORD;
import static dev.proxychain.examples.deployment.Installation.passwordOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What unmodified phones must be able to do through the proxy, however it is run. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PhoneCases {
  static final String PROXY = "127.0.0.1:5060";

  static final String LISTENERS =
      " --listen udp://127.0.0.1:5060 --listen tcp://127.0.0.1:5060 --listen tls://127.0.0.1:5061";

  final Installation installation;
  Programs servers;
  Programs phones;

  private final String command;
  private final String options;
  private Program proxy;

  /** Takes the options of {@code run}, less its credentials and its listeners. */
  PhoneCases(Installation installation, String options) {
    this(installation, "run", options);
  }

  PhoneCases(Installation installation, String command, String options) {
    this.installation = installation;
    this.command = command;
    this.options = options;
  }

  @BeforeAll
  void startProxy(@TempDir Path folder) {
    servers = installation.programs().beside(folder);
    proxy =
        installation.proxy(servers, command, options + LISTENERS + Installation.certify(servers));
  }

  @AfterAll
  void stopProxy() {
    try (Programs all = servers) {
      assertThat(proxy.terminate().exits(0).err()).doesNotContain("ERROR", "Exception");
    }
  }

  @BeforeEach
  void groupPhones(@TempDir Path folder) {
    phones = installation.programs().beside(folder);
  }

  // On SIGTERM a phone removes its binding, which would otherwise get the next case's calls.
  @AfterEach
  void stopPhones() {
    try (Programs all = phones) {
      all.started().forEach(phone -> phone.terminate().status());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"u1", "t1"})
  void sippRegistersAndCalls(String transport) throws IOException {
    Program bob = Baresip.registered(phones, "bob", "udp");
    sipp("register.xml", PROXY, transport, passwordOf("alice")).done();
    sipp("call.xml", PROXY, transport, passwordOf("alice")).done();
    bob.await("Call established: sip:alice@example.com");
    Baresip.awaitResponse(bob, 200, "BYE");
    assertThat(bob.out()).doesNotContain("username=\"alice\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"u1", "t1"})
  void sippIsRefusedWithAWrongPassword(String transport) throws IOException {
    Program bob = Baresip.registered(phones, "bob", "udp");
    Program alice = sipp("call.xml", PROXY, transport, WRONG_PASSWORD);
    assertThat(alice.exits(1).err()).containsPattern("received 'SIP/2.0 40[37] ");
    assertThat(bob.out()).doesNotContain("INVITE sip:");
  }

  @Test
  void sipsakRegistersWithTheRightPasswordOnly() {
    assertThat(sipsak(passwordOf("alice")).done()).contains("All usrloc tests completed");
    Program refused = sipsak(WRONG_PASSWORD);
    assertThat(refused.status()).isNotZero();
    assertThat(refused.output()).containsPattern("SIP/2.0 40[13] ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"udp", "tcp", "tls"})
  void baresipIsCalledAndHungUpOn(String transport) {
    Program bob = Baresip.registered(phones, "bob", transport);
    Program alice = callFromAlice(bob, transport);
    alice.type("/hangup");
    Baresip.awaitResponse(alice, 200, "BYE");
    bob.await("sip:alice@example.com.*: session closed");
  }

  @Test
  void baresipHangsUpOnACallerWithAnotherTransport() {
    Program bob = Baresip.registered(phones, "bob", "udp");
    Program alice = callFromAlice(bob, "tls");
    bob.type("/hangup");
    Baresip.awaitResponse(bob, 200, "BYE");
    alice.await("sip:bob@example.com.*: session closed");
  }

  @Test
  void baresipIsRefusedWithAWrongPasswordAndLogged() {
    Program bob = Baresip.start(phones, "bob", WRONG_PASSWORD, "udp");
    bob.await("reg: sip:bob@example.com.* 40[13] ");
    // The sample keeps no log of logins.
    if (command.equals("run")) {
      proxy.await("Failed login from 127.0.0.1 port \\d+ for user bob$");
    }
    assertThat(bob.out()).doesNotContain("200 OK");
  }

  @Test
  void aProxychainUserAgentCallsADigestPhone() {
    Program bob = Baresip.registered(phones, "bob", "udp");
    String call = "call bob --duration 0 --proxy udp://" + PROXY;
    installation.userAgent(phones, call, "alice", passwordOf("alice")).done();
    Baresip.awaitResponse(bob, 200, "BYE");
  }

  private Program callFromAlice(Program bob, String transport) {
    Program alice = Baresip.registered(phones, "alice", transport);
    alice.type("/dial bob");
    alice.await("Call established: sip:bob@example.com");
    bob.await("Call established: sip:alice@example.com");
    return alice;
  }

  /** Plays a scenario once, as alice. The transport is u1 for UDP, or t1 for TCP. */
  Program sipp(String scenario, String server, String transport, String password)
      throws IOException {
    return sipp(scenario, server, transport, password, "alice@example.com");
  }

  /** The same, with another address in the From of a call. */
  Program sipp(String scenario, String server, String transport, String password, String caller)
      throws IOException {
    Files.copy(Path.of("src/test/resources/sipp", scenario), phones.file(scenario));
    return phones.start(
        ("sipp %s -sf %s -t %s -au alice -ap %s -m 1 -timeout 90s -timeout_error -nostdin"
                + " -i 127.0.0.1 -bind_local -p 5070 -ci 127.0.0.1 -mi 127.0.0.1 -max_socket 100"
                + " -key caller %s")
            .formatted(server, scenario, transport, password, caller));
  }

  // With the outbound proxy named first, it does not look example.com up.
  private Program sipsak(String password) {
    return phones.start(
        ("sipsak --outbound-proxy=%s --local-ip=127.0.0.1 --hostname=127.0.0.1 -vv --usrloc-mode"
                + " --sip-uri=sip:alice@example.com --auth-username=alice --password=%s")
            .formatted(PROXY, password));
  }
}
