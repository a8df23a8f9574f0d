package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.Linphone.answer;
import static dev.proxychain.examples.deployment.Linphone.awaitCall;
import static dev.proxychain.examples.deployment.Linphone.awaitEnd;
import static dev.proxychain.examples.deployment.Linphone.awaitMedia;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged jars as the registrar of linphonec, on an isolated network. */
class LinphoneInteropIT {
  private static Programs network;
  private static Program proxy;

  private Programs phones;

  @BeforeAll
  static void install(@TempDir Path folder) {
    network = Programs.isolated(folder);
    var installation = new Installation(network);
    installation
        .admin("user add carol --password-stdin")
        .input(Installation.passwordOf("carol"))
        .done();
    proxy = installation.proxy(network, PhoneCases.LISTENERS + Installation.certify(network));
  }

  @AfterAll
  static void stop() {
    try (Programs all = network) {
      assertThat(proxy.terminate().exits(0).err())
          .doesNotContain("ERROR", "Exception", "Failed login");
    }
  }

  @BeforeEach
  void groupPhones(@TempDir Path folder) {
    phones = network.beside(folder);
  }

  // A phone that quits removes its binding, which would otherwise get the next case's calls.
  @AfterEach
  void stopPhones() {
    try (Programs all = phones) {
      all.started().forEach(phone -> phone.type("quit"));
      all.started().forEach(Program::status);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"udp", "tcp", "tls"})
  void eitherSideHoldsAndResumes(String transport) {
    Program alice = Linphone.registered(phones, "alice", transport);
    Program bob = Linphone.registered(phones, "bob", transport);
    aliceCallsBob(alice, bob);

    holdAndResume(alice, bob);
    holdAndResume(bob, alice);

    bob.type("terminate");
    awaitEnd(alice, 1);
  }

  @Test
  void blindTransfer() {
    Program alice = Linphone.registered(phones, "alice", "udp");
    Program bob = Linphone.registered(phones, "bob", "tcp");
    Program carol = Linphone.registered(phones, "carol", "tls");
    aliceCallsBob(alice, bob);

    bob.type("transfer sip:carol@example.com");
    answer(carol, 1, "alice");

    awaitMedia(alice, 2);
    bob.await("of call 1 has been transfered");
    carol.type("terminate");
    awaitEnd(alice, 2);
  }

  @Test
  void attendedTransfer() {
    Program alice = Linphone.registered(phones, "alice", "udp");
    Program bob = Linphone.registered(phones, "bob", "tcp");
    Program carol = Linphone.registered(phones, "carol", "udp");
    aliceCallsBob(alice, bob);
    hold(bob, alice);
    bob.type("call sip:carol@example.com");
    answer(carol, 1, "bob");
    awaitMedia(bob, 2);

    bob.type("transfer 1 --to-call 2");

    carol.await("Media streams established with .*sip:alice@.* for call 2");
    awaitMedia(alice, 2);
    awaitEnd(bob, 2);
    bob.await("of call 1 has been transfered");
    alice.type("terminate 2");
    awaitEnd(carol, 2);
  }

  @Test
  void bothDevicesOfAnAccountRingAndTheOtherMissesNoCall() {
    Program alice = Linphone.registered(phones, "alice", "udp");
    Program desk = Linphone.registered(phones, "bob", "udp");
    Program mobile = Linphone.registered(phones, "bob", "tls");

    alice.type("call sip:bob@example.com");
    awaitCall(desk, 1, "alice");
    answer(mobile, 1, "alice");

    awaitMedia(alice, 1);
    awaitEnd(desk, 1);
    desk.await("^CANCEL .*\\R(.+\\R)*?Reason: SIP *; *cause=200");
    alice.type("terminate");
    awaitEnd(mobile, 1);
  }

  private static void aliceCallsBob(Program alice, Program bob) {
    alice.type("call sip:bob@example.com");
    answer(bob, 1, "alice");
    awaitMedia(alice, 1);
  }

  private static void hold(Program holder, Program held) {
    holder.type("pause");
    holder.await("Call 1 with .* is now paused");
    held.await("Call 1 has been paused by");
  }

  private static void holdAndResume(Program holder, Program held) {
    hold(holder, held);
    holder.type("resume");
    holder.await("(?s)is now paused.*Media streams established");
    held.await("(?s)has been paused by.*Media streams established");
  }
}
