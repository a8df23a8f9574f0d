package dev.proxychain.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Revisions;
import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.internal.directory.Directory;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Call limits on their way from the commands to a proxy. */
class LimitsTest extends ClientServerFixture {
  private void run(String command) {
    realm.admin("", command.split(" ")).done();
  }

  private Directory directory() {
    return ((CredentialSupply) client).directory();
  }

  private CallLimits inForce(String accountId, Profile profile) {
    return new Realms(TestServer.REALM, List.of(), directory(), null).limitsOf(accountId, profile);
  }

  private CallLimits inForce(String accountId) {
    return inForce(accountId, cache().fetch(accountId).join().profile());
  }

  @Test
  void changeReachesTheProxyAndKeepsTheEpochOfItsRegistrations() throws Exception {
    startProxy();
    int epoch = Revisions.epochOf(cache().fetch("alice").join().revision());
    assertThat(inForce("alice"))
        .isEqualTo(new CallLimits(CallLimits.UNLIMITED, CallLimits.UNLIMITED));

    run("realm set example.com --max-calls 4 --calls-per-minute 10");
    run("user set alice --max-calls 0");

    soon().until(() -> inForce("alice").equals(new CallLimits(0, 10)));
    assertThat(inForce("bob")).isEqualTo(new CallLimits(4, 10));
    assertThat(Revisions.epochOf(cache().fetch("alice").join().revision())).isEqualTo(epoch);
  }

  @Test
  void holdInAnOutageAlsoForATrunkAndARealmThatChangedSince() throws Exception {
    Path file = folder.resolve("backup");
    run("realm add acme.example --max-calls 30");
    run("user add gateway --source 192.0.2.7 --calls-per-minute 60 --realm acme.example");
    run("user set alice --max-calls 2");
    realm.admin("", "backup", "east", "--out", file.toString()).done();
    run("realm set acme.example --country US");
    startProxy(builder -> builder.backup(file));

    wiring.cut();
    startProxy(builder -> builder.backup(file));

    agent("alice", Scheme.DIGEST).calls(1);
    assertThat(inForce("alice", cache().find("alice").profile()))
        .isEqualTo(new CallLimits(2, CallLimits.UNLIMITED));
    String gateway = AccountIds.of("gateway", "acme.example");
    assertThat(inForce(gateway, directory().trunk(gateway).profile()))
        .isEqualTo(new CallLimits(30, 60));
  }
}
