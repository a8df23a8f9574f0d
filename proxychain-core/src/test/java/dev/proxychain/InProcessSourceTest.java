package dev.proxychain;

import static dev.proxychain.Rig.HOME;
import static dev.proxychain.Rig.PASSWORD;
import static dev.proxychain.Rig.signed;
import static dev.proxychain.Rig.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.testing.TextRequest;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InProcessSourceTest {
  private final Map<String, Account> accounts = new HashMap<>();
  private final Authenticator server =
      serverOver(
          name -> CompletableFuture.completedFuture(Optional.ofNullable(accounts.get(name))));

  @ParameterizedTest
  @EnumSource(names = {"PROXYCHAIN", "DIGEST"})
  void changesInTheStoreTakeEffectAtOnce(Scheme scheme) {
    ClientAuthenticator alice = alice().password(PASSWORD).schemes(scheme).build();
    assertThat(call(server, alice, "alice")).isEqualTo(403);

    accounts.put("alice", Account.withPassword(PASSWORD));
    assertThat(call(server, alice, "alice")).isEqualTo(200);
    assertThat(call(server, alice, "sales")).isEqualTo(403);

    accounts.put("alice", Account.withPassword(PASSWORD).withAliases("sip:sales@example.com"));
    assertThat(call(server, alice, "sales")).isEqualTo(200);

    accounts.put("alice", Account.withPassword("changed"));
    assertThat(call(server, alice, "alice")).isEqualTo(403);
  }

  @Test
  void unchangedAccountKeepsItsChain() {
    accounts.put("alice", Account.withPassword(PASSWORD));
    ClientAuthenticator alice = alice().password(PASSWORD).build();
    call(server, alice, "alice");

    accounts.put("alice", Account.withPassword(PASSWORD));

    assertThat(status(send(server, signed(alice, TextRequest.of("BYE", "alice", "two")))))
        .isEqualTo(200);
  }

  @Test
  void storedMd5HashServesBothSchemesUnlessOneIsChosen() {
    Account migrated =
        Account.withHa1(DigestAlgorithm.MD5, DigestHash.MD5.hex("alice:example.com:" + PASSWORD));

    assertThat(statusesByScheme(migrated)).containsExactly(200, 200);
    assertThat(statusesByScheme(migrated.allowingOnly(Scheme.PROXYCHAIN)))
        .containsExactly(200, 403);
    assertThat(statusesByScheme(migrated.allowingOnly(Scheme.DIGEST))).containsExactly(403, 200);
  }

  @Test
  void anAccountHoldsAnHa1ForEachAlgorithmAndFormOfItsName() {
    String secret = ":example.com:" + PASSWORD;
    Account md5 = Account.withHa1(DigestAlgorithm.MD5, DigestHash.MD5.hex("alice" + secret));
    ClientAuthenticator plain = ClientAuthenticator.forAnyRealm("alice").password(PASSWORD).build();
    ClientAuthenticator qualified =
        ClientAuthenticator.forAnyRealm("alice@example.com").password(PASSWORD).build();
    Authenticator sha256 =
        Authenticator.builder()
            .credentials(server.source)
            .digestAlgorithms(DigestAlgorithm.SHA_256)
            .build();

    accounts.put("alice", md5);
    assertThat(List.of(call(server, qualified, "alice"), call(sha256, plain, "alice")))
        .containsOnly(403);

    accounts.put(
        "alice",
        md5.andHa1b(DigestAlgorithm.MD5, DigestHash.MD5.hex("alice@example.com" + secret))
            .andHa1(DigestAlgorithm.SHA_256, DigestHash.SHA_256.hex("alice" + secret)));
    assertThat(call(server, qualified, "alice")).isEqualTo(200);
    assertThat(List.of(call(sha256, plain, "alice"), call(server, plain, "alice")))
        .containsOnly(200);
  }

  @Test
  void generatedKeyServesProxychain() {
    AccountKey key = AccountKey.generate();
    accounts.put("alice", Account.withKey(key));

    assertThat(call(server, alice().key(AccountKey.fromHex(key.toHex())).build(), "alice"))
        .isEqualTo(200);
    assertThat(key.toString()).doesNotContain(key.toHex().substring(0, 8));
  }

  @Test
  void storeThatFailsOrThrowsGives503() {
    List<AccountStore> broken =
        List.of(
            name -> CompletableFuture.failedFuture(new IOException()),
            name -> {
              throw new IllegalStateException();
            },
            name -> null);

    assertThat(broken)
        .map(store -> call(serverOver(store), alice().password(PASSWORD).build(), "alice"))
        .containsOnly(503);
  }

  private List<Integer> statusesByScheme(Account account) {
    accounts.put("alice", account);
    return Stream.of(Scheme.PROXYCHAIN, Scheme.DIGEST)
        .map(scheme -> call(server, alice().password(PASSWORD).schemes(scheme).build(), "alice"))
        .toList();
  }

  private static ClientAuthenticator.Builder alice() {
    return ClientAuthenticator.builder("alice", "example.com");
  }

  private static Authenticator serverOver(AccountStore store) {
    return Authenticator.builder()
        .credentials(CredentialSource.inProcess("example.com", store))
        .build();
  }

  private static Verdict send(Authenticator server, TextRequest request) {
    return server.authenticate(request, Arrival.from(HOME), Runnable::run).join();
  }

  private static int call(Authenticator server, ClientAuthenticator client, String from) {
    return status(
        Rig.complete(
            client, TextRequest.of("INVITE", from, "one"), request -> send(server, request)));
  }
}
