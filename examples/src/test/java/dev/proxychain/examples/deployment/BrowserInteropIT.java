package dev.proxychain.examples.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import dev.proxychain.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jars with JsSIP in headless Chromium, on an isolated network. */
class BrowserInteropIT {
  private static final String WSS = "wss://127.0.0.1:8443";

  private static Programs network;
  private static Installation installation;

  @BeforeAll
  static void install(@TempDir Path folder) {
    network = Programs.isolated(folder);
    installation = new Installation(network);
  }

  @AfterAll
  static void stop() {
    if (network != null) {
      network.close();
    }
  }

  @Test
  void pagesCallThroughTheRegistrar(@TempDir Path folder) throws IOException {
    try (Programs group = network.beside(folder)) {
      callHoldAndHangUp(group, "");
    }
  }

  @Test
  void pagesCallThroughAPbxThatHasOnlyUdp(@TempDir Path folder) throws IOException {
    try (Programs group = network.beside(folder)) {
      Program kamailio = Kamailio.start(group, Kamailio.documentedSettings());

      callHoldAndHangUp(group, " --upstream udp://" + Kamailio.ADDRESS);

      assertThat(kamailio.output())
          .containsPattern("INVITE from sip:alice@example.com to sip:\\S+transport=ws");
    }
  }

  private static void callHoldAndHangUp(Programs group, String options) throws IOException {
    Program proxy =
        installation.proxy(
            group,
            "--listen udp://127.0.0.1:5060 --listen "
                + WSS
                + Installation.certify(group)
                + options);
    Program bob = Browser.registered(group, WSS, "bob", "");
    Program alice = Browser.registered(group, WSS, "alice", "&callee=bob");

    assertThat(Browser.eventsOfCall(alice))
        .containsSubsequence(
            "confirmed", "audio", "hold accepted", "unhold accepted", "ended by local");
    assertThat(Browser.eventsOfCall(bob))
        .containsExactly(
            "registered", "confirmed", "hold by remote", "unhold by remote", "ended by remote");
    assertThat(proxy.terminate().exits(0).err()).doesNotContain("ERROR", "Exception");
  }
}
