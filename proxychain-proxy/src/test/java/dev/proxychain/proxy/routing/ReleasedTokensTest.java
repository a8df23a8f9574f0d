package dev.proxychain.proxy.routing;

import static dev.proxychain.proxy.routing.RouterRig.ALICE;
import static dev.proxychain.proxy.routing.RouterRig.BOB;
import static dev.proxychain.proxy.routing.RouterRig.PBX;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The fixtures are requests as each version of the tokens forwarded them, under the key and
 * listeners of the rig.
 */
class ReleasedTokensTest {
  private static TextRequest fixture(String name) throws IOException {
    try (InputStream in = ReleasedTokensTest.class.getResourceAsStream("/formats/" + name)) {
      return new TextRequest(new String(in.readAllBytes(), UTF_8));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"invite-1.sip", "invite-2.sip"})
  void callInProgressCanBeEndedFromBothSides(String name) throws IOException {
    TextRequest invite = fixture(name);
    RouterRig rig = RouterRig.registrar("INVITE");

    assertThat(rig.destinations(RouterRig.fromCallee("BYE", invite), BOB)).containsExactly(ALICE);
    assertThat(rig.destinations(RouterRig.fromCaller("BYE", invite), ALICE)).containsExactly(BOB);
  }

  @Test
  void ringingCallKeepsItsBranch() throws IOException {
    TextRequest released = fixture("invite-1.sip");
    TextRequest now = RouterRig.registrar().call();

    assertThat(now.headers("Via")).isEqualTo(released.headers("Via"));
  }

  @Test
  void dialogTokenIsNoLongerThanAReleasedOne() throws IOException {
    String released = fixture("invite-1.sip").headers("Record-Route").get(0);

    assertThat(RouterRig.registrar().call().headers("Record-Route").get(0))
        .hasSizeLessThanOrEqualTo(released.length());
  }

  @ParameterizedTest
  @ValueSource(strings = {"register-1.sip", "register-2.sip"})
  void pathStillLeadsToItsPhone(String name) throws IOException {
    String path = fixture(name).headers("Path").get(0);

    assertThat(RouterRig.edge().destinations(RouterRig.invite().with("Route", path), PBX))
        .containsExactly(BOB);
  }
}
