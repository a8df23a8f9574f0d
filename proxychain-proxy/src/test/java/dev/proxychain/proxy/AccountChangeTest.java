package dev.proxychain.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.Authenticator;
import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.credential.Revisions;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a removed, disabled or re-keyed account can still do: end its calls, and nothing else. */
class AccountChangeTest {
  private static final String ALIAS = "sip:sales@example.com";

  enum Change {
    REMOVED,
    NEW_SECRET
  }

  @RegisterExtension final Lab lab = new Lab();
  @TempDir Path folder;
  private final int port = UdpPeer.freeAddress().getPort();
  private final TestIssuer issuer =
      new TestIssuer().user("alice", Lab.PASSWORD).user("bob", Lab.PASSWORD, ALIAS);

  private ProxyBuilder settings() {
    return lab.settings(port)
        .authentication(Authenticator.builder().credentials(issuer))
        .bindingsFile(folder.resolve("bindings"));
  }

  private void applyUnheard(Change change, String user) {
    if (change == Change.REMOVED) {
      issuer.remove(user);
    } else {
      issuer.user(user, "another secret");
    }
  }

  private void apply(Change change, String user) {
    applyUnheard(change, user);
    issuer.cache().revoke(user);
  }

  private void restart(SipProxy proxy) throws IOException {
    proxy.close();
    issuer.cache().revokeAll();
    lab.start(settings());
  }

  /** Has the phone refuse every call, so that 486 shows that it was reached. */
  private static NatPhone busy(NatPhone phone) {
    phone.peer.onMessage(
        message -> {
          if (message.isRequest("INVITE")) {
            phone.peer.respond(message, 486);
          }
        });
    return phone;
  }

  private int statusOfCallTo(String user) {
    NatPhone alice = lab.phone("alice");
    return alice.complete(alice.request("INVITE").replace("bob@", user + "@")).status();
  }

  @ParameterizedTest
  @EnumSource
  void bindingsEndWithTheAccount(Change change) throws IOException {
    lab.start(settings());
    busy(lab.phone("bob").registered());
    assertThat(statusOfCallTo("bob")).isEqualTo(486);

    apply(change, "bob");

    assertThat(statusOfCallTo("bob")).isEqualTo(480);
    await()
        .atMost(UdpPeer.PATIENCE)
        .until(() -> lab.metrics.get("proxychain.proxy.bindings").gauge().value() == 0);
  }

  @Test
  void newOwnerNeitherSeesNorRingsTheOldOwnersDevice() throws IOException {
    lab.start(settings());
    NatPhone old = busy(lab.phone("bob").registered());
    issuer.user("bob", Lab.PASSWORD).cache().revoke("bob");

    NatPhone fresh = busy(lab.phone("bob"));
    WireMessage ok = fresh.complete(fresh.request("REGISTER").replace(":9>", ":10>"));

    assertThat(ok.headers("Contact")).singleElement().asString().contains(":10>");
    assertThat(statusOfCallTo("bob")).isEqualTo(486);
    assertThat(old.requestsSoFar()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void changeWhileTheProxyWasDownCounts(Change change) throws IOException {
    SipProxy proxy = lab.start(settings());
    busy(lab.phone("bob").registered());

    applyUnheard(change, "bob");
    restart(proxy);

    assertThat(statusOfCallTo("bob")).isEqualTo(480);
  }

  @Test
  void callWaitsForTheCalleesAccountAndGoesOnIfNoServerAnswers() throws IOException {
    SipProxy proxy = lab.start(settings());
    NatPhone bob = busy(lab.phone("bob").registered());
    restart(proxy);
    NatPhone alice = lab.phone("alice").registered();

    issuer.down(true);
    assertThat(statusOfCallTo("bob")).isEqualTo(486);

    issuer.down(false);
    issuer.hold();
    TextRequest invite = alice.invite();
    assertThat(bob.requestsSoFar()).noneMatch(message -> message.isCopyOf(invite));
    issuer.release();
    assertThat(alice.finalResponse(invite).status()).isEqualTo(486);
  }

  @Test
  void changeThatWasHeardCountsAlsoIfNoServerCanSayWhatItWas() throws IOException {
    lab.start(settings());
    busy(lab.phone("bob").registered());
    lab.phone("alice").registered();

    issuer.down(true);
    issuer.cache().revoke("bob");
    assertThat(statusOfCallTo("bob")).isEqualTo(480);

    issuer.down(false);
    assertThat(statusOfCallTo("bob")).isEqualTo(486);
  }

  @Test
  void losingAnAliasEndsItsBindingAndNoOther() throws IOException {
    lab.start(settings());
    NatPhone bob = busy(lab.phone("bob").registered());
    bob.complete(bob.request("REGISTER").replace("To: <sip:bob@", "To: <sip:sales@"));
    assertThat(statusOfCallTo("sales")).isEqualTo(486);

    long revision = Revisions.amended(issuer.cache().find("bob").revision(), 0);
    Ha1Set ha1 = Ha1Set.fromPassword("bob", TestIssuer.REALM, Lab.PASSWORD);
    issuer
        .account(new AccountSecrets("bob", revision, null, ha1, Profile.PLAIN))
        .cache()
        .revoke("bob");

    assertThat(statusOfCallTo("sales")).isEqualTo(480);
    assertThat(statusOfCallTo("bob")).isEqualTo(486);
  }

  @ParameterizedTest
  @EnumSource
  void pathEndsWithTheAccount(Change change) throws IOException {
    UdpPeer pbx = lab.peer();
    lab.start(settings().upstream(Lab.url(pbx)));
    String path = busy(lab.phone("bob")).registerAt(pbx);
    IntSupplier call =
        () -> pbx.exchange(pbx.request("INVITE", "x").with("Route", path), lab.address()).status();
    assertThat(call.getAsInt()).isEqualTo(486);

    apply(change, "bob");

    assertThat(call.getAsInt()).isEqualTo(430);
  }

  @ParameterizedTest
  @CsvSource({
    "REMOVED, false, alice",
    "NEW_SECRET, false, alice",
    "NEW_SECRET, true, alice",
    "REMOVED, false, anonymous"
  })
  void callerCanStillHangUpFromItsOwnFlowOnly(Change change, boolean restart, String from)
      throws IOException {
    SipProxy proxy = lab.start(settings());
    UdpPeer bob = lab.phone("bob").registered().peer;
    NatPhone alice = lab.phone("alice");
    String address = from.equals("alice") ? "alice@example.com" : "anonymous@anonymous.invalid";
    NatPhone.Call call =
        alice.call(
            alice
                .request("INVITE")
                .replace("From: <sip:alice@example.com", "From: <sip:" + address),
            bob);
    bob.onMessage(message -> bob.respond(message, 200));
    IntFunction<TextRequest> bye = n -> Dialogs.fromCaller("BYE", n, call.invite(), call.ok());
    assertThat(alice.exchange(bye.apply(10)).status()).isEqualTo(407);

    apply(change, "alice");
    if (restart) {
      restart(proxy);
    }

    assertThat(alice.complete(Dialogs.fromCaller("INVITE", 20, call.invite(), call.ok())).status())
        .isEqualTo(403);
    assertThat(lab.phone("alice").complete(bye.apply(30)).status()).isEqualTo(403);
    assertThat(alice.complete(bye.apply(40)).status()).isEqualTo(200);
    assertThat(bob.take(message -> message.isRequest("BYE")).headers("P-Asserted-Identity"))
        .isEmpty();
  }
}
