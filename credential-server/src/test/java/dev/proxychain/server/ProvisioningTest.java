package dev.proxychain.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.AccountKey;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.server.ProvisioningException.Reason;
import dev.proxychain.server.testing.TestServer;
import dev.proxychain.server.testing.WireProxy;
import dev.proxychain.testing.Program;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ProvisioningTest {
  private static final String ACME = "acme.example";

  @TempDir Path folder;

  static void assertRefused(Reason reason, String field, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            ProvisioningException.class,
            e -> {
              assertThat(e.reason()).isEqualTo(reason);
              assertThat(e.field()).isEqualTo(field);
            });
  }

  @Test
  void provisionsARealmBesideARunningServer() throws Exception {
    try (var server = TestServer.create(folder, Clock.systemUTC());
        var proxy = WireProxy.ready(server.start().address(), server.addProxy("edge"));
        var api = Provisioning.open(folder, "billing")) {
      api.addAccount(
          TestServer.REALM, "alice", new AccountChange().password("x").proxies(List.of("edge")));
      assertThat(proxy.next(ToProxy.Revoked.class).changes())
          .containsExactly(new ToProxy.Change("alice", true));

      changeRealm(api);
      changeAccount(api);
      changeNumbers(api);
      changeLimits(api);

      assertRefused(Reason.CONFLICT, "withUsers", () -> api.removeRealm(ACME));
      api.forEachAccount(ACME, account -> api.removeAccount(account.realm(), account.name()));
      assertThat(api.findAccount(ACME, "pbx")).isEmpty();
      api.removeRealm(ACME);
      List<String> left = new ArrayList<>();
      api.forEachRealm(realm -> left.add(realm.name()));
      assertThat(left).containsExactly(TestServer.REALM);
      assertThat(api.findRealm(ACME)).isEmpty();
      assertThat(server.admin("", "audit").done()).contains("billing\trealm remove");
    }
  }

  @Test
  @Timeout(120)
  void letsAServerStartAndOutlivesIt() throws Exception {
    EmbeddedServer.create(folder, ACME).close();
    var api = Provisioning.open(folder, "billing");
    try (api) {
      api.addAccount(ACME, "alice", new AccountChange().password("x"));
      for (String name : List.of("bob", "carol")) {
        try (var server = EmbeddedServer.open(folder, ACME)) {
          server.addUser(name, "x");
          await()
              .atMost(Program.PATIENCE)
              .ignoreException(ProvisioningException.class)
              .until(() -> api.findAccount(ACME, name).isPresent());
        }
      }
    }
    assertRefused(Reason.FAILED, "", () -> api.findAccount(ACME, "alice"));
  }

  @Test
  void addsRenewsAndRevokesAProxy(@TempDir Path elsewhere) throws Exception {
    Path bundle = elsewhere.resolve("edge.bundle");
    try (var server = EmbeddedServer.create(folder, ACME)) {
      Provisioning api = server.provisioning("billing");
      api.addProxy("edge", bundle);
      var first = Bundle.read(bundle).certificate();
      assertRefused(Reason.CONFLICT, "proxy", () -> api.addProxy("edge", elsewhere.resolve("2")));

      api.renewProxy("edge", bundle);
      assertThat(Bundle.read(bundle).certificate()).isNotEqualTo(first);

      api.revokeProxy("edge");
      assertRefused(Reason.CONFLICT, "revoked", () -> api.renewProxy("edge", bundle));
      assertRefused(Reason.NOT_FOUND, "proxy", () -> api.revokeProxy("west"));
    }
  }

  private static void changeRealm(Provisioning api) {
    api.addRealm(ACME, new RealmChange().country("us").domains(List.of("sip.acme.example")));
    assertRefused(Reason.CONFLICT, "realm", () -> api.addRealm(ACME, new RealmChange()));
    RealmInfo read = api.findRealm("ACME.example").orElseThrow();
    assertThat(read.country()).contains("US");
    api.changeRealm(read, new RealmChange().country("").callers(List.of("*")));
    assertRefused(Reason.CHANGED, "version", () -> api.changeRealm(read, new RealmChange()));
    assertThat(api.findRealm(ACME).orElseThrow())
        .extracting(RealmInfo::domains, RealmInfo::country, RealmInfo::callers)
        .containsExactly(List.of("sip.acme.example"), Optional.empty(), List.of("*"));
  }

  private static void changeAccount(Provisioning api) {
    var settings = new AccountChange().key(AccountKey.generate()).proxies(List.of("later"));
    assertThat(api.addAccount(ACME, "pbx", settings))
        .singleElement()
        .asString()
        .contains("no proxy later");
    AccountInfo read = api.findAccount(ACME, "pbx").orElseThrow();
    assertThat(read.hasSecret() && read.isEnabled()).isTrue();
    api.changeAccount(read, new AccountChange().aliases(List.of("tel:+1")).callerId("+2"));
    assertRefused(
        Reason.CHANGED,
        "version",
        () -> api.changeAccount(read, new AccountChange().aliases(List.of())));
    assertRefused(
        Reason.INVALID,
        "sources",
        () -> api.changeAccount(ACME, "pbx", new AccountChange().noSecret()));
    assertRefused(
        Reason.NOT_FOUND, "name", () -> api.changeAccount(ACME, "PBX", new AccountChange()));
    api.changeAccount(
        ACME,
        "pbx",
        new AccountChange()
            .noSecret()
            .sources(List.of("192.0.2.0/24"))
            .contact("sip:192.0.2.1")
            .enabled(false));
    assertThat(api.findAccount(ACME, "pbx").orElseThrow())
        .extracting(
            AccountInfo::hasSecret,
            AccountInfo::isEnabled,
            AccountInfo::aliases,
            AccountInfo::proxies,
            AccountInfo::sources,
            AccountInfo::callerId,
            AccountInfo::contact)
        .containsExactly(
            false,
            false,
            List.of("tel:+1"),
            List.of("later"),
            List.of("192.0.2.0/24"),
            Optional.of("+2"),
            Optional.of("sip:192.0.2.1:5060"));
  }

  private static void changeLimits(Provisioning api) {
    api.changeRealm(
        api.findRealm(ACME).orElseThrow(),
        new RealmChange().maxCalls(CallLimit.of(4)).callsPerMinute(CallLimit.of(9)));
    api.changeAccount(ACME, "pbx", new AccountChange().maxCalls(CallLimit.UNLIMITED));

    assertThat(api.findRealm(ACME).orElseThrow())
        .extracting(realm -> realm.maxCalls().calls().orElseThrow(), RealmInfo::callsPerMinute)
        .containsExactly(4, CallLimit.of(9));
    assertThat(api.findAccount(ACME, "pbx").orElseThrow())
        .extracting(AccountInfo::maxCalls, AccountInfo::callsPerMinute)
        .containsExactly(CallLimit.UNLIMITED, CallLimit.DEFAULT);
    assertThatThrownBy(() -> CallLimit.of(-1)).isInstanceOf(IllegalArgumentException.class);
  }

  private static void changeNumbers(Provisioning api) {
    api.addNumbers(ACME, "pbx", List.of("+15550100..+15550109"));
    assertRefused(
        Reason.CONFLICT,
        "numbers",
        () -> api.addNumbers(TestServer.REALM, "alice", List.of("+15550105")));
    api.removeNumbers(ACME, "pbx", List.of("+15550101"));
    List<String> owned = new ArrayList<>();
    api.forEachNumber(ACME, "pbx", owned::add);
    assertThat(owned).containsExactly("+15550100", "+15550102..+15550109");
  }

  @Test
  void needsAHomeAndAPlainActor() {
    assertRefused(Reason.FAILED, "", () -> Provisioning.open(folder, "billing"));
    assertThatThrownBy(() -> Provisioning.open(folder, "a\nb"))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
