package dev.proxychain.examples.deployment;

import static dev.proxychain.examples.deployment.Installation.passwordOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.Program;
import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The phones' cases and more, with Kamailio behind the proxy and set up as the docs say. */
abstract class UpstreamCases extends PhoneCases {
  private Program kamailio;

  UpstreamCases(Installation installation, String options) {
    super(installation, options + " --upstream udp://" + Kamailio.ADDRESS);
  }

  @BeforeAll
  void startKamailio() throws IOException {
    kamailio = Kamailio.start(servers, Kamailio.documentedSettings());
  }

  @Test
  void kamailioKnowsTheCallerByOurAssertionAndCallsBackDownThePath() throws IOException {
    Program bob = Baresip.registered(phones, "bob", "tcp");
    // The scenario claims to be mallory in a P-Asserted-Identity of its own.
    sipp("call.xml", PROXY, "u1", passwordOf("alice")).done();

    // Kamailio has no TCP, so only the Path leads to this Contact.
    kamailio.await(
        "INVITE from sip:alice@example.com to sip:bob\\S+transport=tcp via sip:\\S*" + PROXY);
    bob.await("^INVITE .*\\r\\n(.+\\r\\n)*?Via: .*SIP/2.0/UDP " + Kamailio.ADDRESS);
    assertThat(kamailio.output() + bob.out()).doesNotContain("mallory");
  }

  @Test
  void kamailioKnowsAnAnonymousCallerAndTheCalleeDoesNot() throws IOException {
    Program bob = Baresip.registered(phones, "bob", "udp");

    sipp("call.xml", PROXY, "u1", passwordOf("alice"), "bob@anonymous.invalid").done();

    kamailio.await("INVITE from sip:alice@example.com to sip:bob\\S*\\d via ");
    assertThat(bob.out()).contains("anonymous.invalid").doesNotContain("alice@example.com");
  }

  @Test
  void kamailioRefusesAPhoneThatGoesRoundTheProxy() throws IOException {
    Program alice = sipp("call.xml", Kamailio.ADDRESS, "u1", passwordOf("alice"));
    assertThat(alice.exits(1).err()).contains("received 'SIP/2.0 403 ");
  }
}
