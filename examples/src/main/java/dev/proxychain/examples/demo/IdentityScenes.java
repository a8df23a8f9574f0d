package dev.proxychain.examples.demo;

import dev.proxychain.examples.phone.Phone;
import java.io.IOException;
import java.util.List;

/** The scenes that show caller identity between two domains. */
final class IdentityScenes {
  private static final String CAROL = "Carol";
  private static final String HER_PROXY = "Carol's proxy";
  private static final String TARGET = "sip:carol@" + PartnerDomain.REALM;
  private static final int INVALID_IDENTITY = 438;

  private final Stage stage;
  private final PartnerDomain partner;
  private final Phone alice;
  private String overheardInvite = "";

  IdentityScenes(Stage stage, PartnerDomain partner, Phone alice) {
    this.stage = stage;
    this.partner = partner;
    this.alice = alice;
  }

  List<Scene> all() {
    return List.of(
        new Scene(
            "A signed call to another domain (what passes between the proxies is not drawn)",
            List.of(ChainScenes.ALICE, ChainScenes.PROXY, HER_PROXY, CAROL),
            this::signedCall),
        new Scene("A forged caller", List.of(Mallory.NAME, HER_PROXY, CAROL), this::forgedCaller));
  }

  private String signedCall() throws Exception {
    stage.register(stage.phone(CAROL, PartnerDomain.REALM, HER_PROXY, partner.proxy.address()));
    stage.wholeCall(alice, TARGET);
    Datagram invite = stage.transcript.find(m -> m.to().equals(CAROL) && m.is("INVITE")).get(0);
    SceneFailure.unless(!invite.lines("Identity").isEmpty(), "the call reached Carol unsigned");
    overheardInvite = invite.text();
    return "Alice's proxy signed her address (RFC 8224), and Carol's proxy verified it.";
  }

  private String forgedCaller() throws IOException {
    String forged =
        overheardInvite
            .replaceFirst("^INVITE \\S+", "INVITE " + TARGET)
            .replaceAll("(?m)^(Record-Route|Route|P-Asserted-Identity): .*\r\n", "")
            .replace("From: <sip:alice@", "From: <sip:bank@");
    try (var mallory = new Mallory(HER_PROXY, stage.transcript.tap(Mallory.NAME, HER_PROXY))) {
      int status = mallory.replay(forged, partner.proxy.address());
      SceneFailure.unless(
          status == INVALID_IDENTITY, "the forged call got " + status + ", not 438");
    }
    stage.requireNoPhoneRang();
    return "Mallory called as bank@example.com with Alice's signature. Carol heard nothing.";
  }
}
