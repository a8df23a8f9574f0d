package dev.proxychain.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.directory.Directory;
import dev.proxychain.internal.directory.DirectoryEntry;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The client against a scripted server. The server module tests it against the real one. */
class CredentialClientTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @TempDir Path folder;
  private ScriptedServer server;
  private CredentialClient.Builder builder;
  private CredentialClient client;
  private CredentialCache cache;

  @BeforeEach
  void startServer() throws IOException {
    Path bundle = Samples.copyFixture("east-1.bundle", folder);
    server = new ScriptedServer(Bundle.read(bundle));
    builder = CredentialClient.builder().bundle(bundle).timeout(PATIENCE);
  }

  @AfterEach
  void stop() {
    if (client != null) {
      client.close();
    }
    server.close();
  }

  private void start() throws IOException {
    client = builder.server("127.0.0.1", server.port()).start();
    cache = ((CredentialSupply) client).cache();
    cache.require(Samples.DEMAND);
  }

  private void connect() throws Exception {
    start();
    server.welcome(10);
    client.awaitReady(PATIENCE);
  }

  private static ConditionFactory soon() {
    return await().pollInterval(Duration.ofMillis(10)).atMost(PATIENCE);
  }

  private static Grant grant(String username, long revision) {
    return Samples.grant(username, revision, Samples.LEASE).atHome();
  }

  private static ToProxy revoked(long cursor, String username) {
    return new ToProxy.Revoked(cursor, List.of(new ToProxy.Change(username, true)));
  }

  private void assertNotReadyBecause(String cause) {
    soon()
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> client.awaitReady(Duration.ZERO))
                    .hasMessageContainingAll(":" + server.port(), cause));
  }

  @Test
  void ipv6ServerIsNamedInBrackets() throws IOException {
    client = builder.server("::1", server.port()).start();
    assertNotReadyBecause("[::1]:");
  }

  @Test
  void grantThatARevocationOvertookIsNotKept() throws Exception {
    connect();
    CompletableFuture<CachedAccount> fetch = cache.fetch("alice");
    int id = server.expectQuery("alice");

    server.send(revoked(11, "alice"));
    server.grant(id, grant("alice", 1));

    assertThat(fetch).succeedsWithin(PATIENCE).matches(CachedAccount::isRevoked);
    assertThat(cache.find("alice")).isNull();
  }

  @Test
  void preloadedGrantThatARevocationOvertookIsFetchedAgain() throws Exception {
    connect();
    List<PreloadProgress> progress = new CopyOnWriteArrayList<>();
    CompletableFuture<Long> preload = client.preload(progress::add);
    int id = server.expect(ToServer.Preload.class).id();

    server.send(revoked(11, "alice"));
    int reload = server.expectQuery("alice");
    server.send(new ToProxy.Preloaded(id, 2, List.of(grant("alice", 1), grant("bob", 1))));
    assertThat(server.expect(ToServer.PreloadAck.class).accounts()).isEqualTo(2);
    server.send(new ToProxy.PreloadEnd(id, true));

    assertThat(preload).succeedsWithin(PATIENCE).isEqualTo(2L);
    assertThat(progress).containsExactly(new PreloadProgress(2, 2));
    assertThat(cache.find("alice")).isNull();
    server.send(new ToProxy.Failed(List.of(reload), true));
    server.grant(server.expectQuery("alice"), grant("alice", 2));
    soon().until(() -> client.statistics().homeUsers() == 2);
  }

  @Test
  void preloadEndsIfTheConnectionKeepsDropping() throws Exception {
    connect();
    CompletableFuture<Long> preload = client.preload(progress -> {});

    for (int drop = 0; drop < 3; drop++) {
      server.expect(ToServer.Preload.class);
      server.hangUp();
      server.welcome(10);
    }

    assertThat(preload).failsWithin(PATIENCE).withThrowableThat().withMessageContaining("3 times");
  }

  @Test
  void revokingEveryoneStartsThePreloadOver() throws Exception {
    connect();
    CompletableFuture<Long> preload = client.preload(progress -> {});
    int stale = server.expect(ToServer.Preload.class).id();
    server.send(new ToProxy.Preloaded(stale, 2, List.of(grant("alice", 1))));
    server.expect(ToServer.PreloadAck.class);

    server.send(new ToProxy.RevokedAll(3));
    int fresh = server.expect(ToServer.Preload.class).id();
    server.send(
        new ToProxy.Preloaded(stale, 2, List.of(grant("bob", 1))),
        new ToProxy.Preloaded(fresh, 1, List.of(grant("carol", 1))),
        new ToProxy.PreloadEnd(fresh, true));

    assertThat(preload).succeedsWithin(PATIENCE).isEqualTo(1L);
    assertThat(Stream.of("alice", "bob", "carol").filter(name -> cache.find(name) != null))
        .containsExactly("carol");
  }

  @Test
  void manyAdditionsClearOnlyTheUnknownNames() throws Exception {
    connect();
    cache.load(grant("alice", 1));
    cache.load(Grant.noAccount("bob"));

    server.send(new ToProxy.ManyAdded(11));

    soon().until(() -> cache.find("bob") == null);
    assertThat(cache.find("alice")).isNotNull();
  }

  @Test
  void openQueryIsSentAgainAfterCatchingUpOnTheNextConnection() throws Exception {
    connect();
    server.send(revoked(11, "bob"));
    CompletableFuture<CachedAccount> fetch = cache.fetch("alice");
    server.expectQuery("alice");

    server.hangUp();
    assertThat(server.expect(ToServer.Greeting.class).cursor()).isEqualTo(11);
    assertThat(client.statistics().connected()).isFalse();
    server.send(new ToProxy.Ready(12));
    server.grant(server.expectQuery("alice"), grant("alice", 1));

    assertThat(fetch).succeedsWithin(PATIENCE).matches(CachedAccount::exists);
  }

  @Test
  void serverThatAnswersOnlyPingsIsGivenUpOn() throws Exception {
    builder.timeout(Duration.ofSeconds(1));
    start();

    assertNotReadyBecause("silent for 1000 ms");
  }

  @Test
  void queryThatIsNeverAnsweredFailsAndEndsTheConnection() throws Exception {
    builder.timeout(Duration.ofSeconds(2));
    connect();

    assertThat(cache.fetch("alice")).failsWithin(PATIENCE);

    server.expectQuery("alice");
    server.expect(ToServer.Greeting.class);
  }

  @Test
  void failedQueryFallsBackOnTheBackupFile() throws Exception {
    builder.backup(Samples.copyFixture("east-1.backup", folder));
    connect();
    CompletableFuture<CachedAccount> fetch = cache.fetch("alice");

    server.send(new ToProxy.Failed(List.of(server.expectQuery("alice")), false));

    assertThat(fetch).succeedsWithin(PATIENCE).matches(CachedAccount::isBorrowed);
  }

  @Test
  void refusalIsReportedOnOneLine() throws Exception {
    start();
    server.expect(ToServer.Greeting.class);

    server.send(new ToProxy.Refusal(ToProxy.Reason.VERSION, "version 2 is too old"));
    server.expect(ToServer.Greeting.class);
    server.send(new ToProxy.Refusal(ToProxy.Reason.VERSION, "version 1 is too old\nupgrade"));

    assertNotReadyBecause("version 1 is too old upgrade");
  }

  @Test
  void serverOfVersion1ServesTheDefaultRealmAndSaysNothingOfOthers() throws Exception {
    start();
    assertThat(server.expect(ToServer.Greeting.class).version()).isEqualTo(2);
    server.send(new ToProxy.Refusal(ToProxy.Reason.VERSION, "The server speaks version 1."));
    assertThat(server.expect(ToServer.Greeting.class).version()).isEqualTo(1);
    server.send(new ToProxy.Ready(10));

    CompletableFuture<CachedAccount> alice = cache.fetch("alice");
    server.grant(server.expectQuery("alice"), grant("alice", 1));
    CompletableFuture<CachedAccount> pbx = cache.fetch(Samples.PBX);
    server.grant(server.expectQuery(Samples.PBX), Grant.noAccount(Samples.PBX));

    assertThat(alice).succeedsWithin(PATIENCE).matches(CachedAccount::exists);
    assertThat(pbx).failsWithin(PATIENCE).withThrowableThat().withMessageContaining("Upgrade it");
    server.hangUp();
    assertThat(server.expect(ToServer.Greeting.class).version()).isEqualTo(2);
  }

  @Test
  void directoryInUseServesUntilItsReplacementIsWhole() throws Exception {
    connect();
    Directory directory = ((CredentialSupply) client).directory();
    server.send(
        new ToProxy.DirectoryStart(),
        new ToProxy.DirectoryPage(Samples.DIRECTORY),
        new ToProxy.DirectoryPage(List.of()));
    server.hangUp();
    assertThat(server.expect(ToServer.Greeting.class).hasDirectory()).isTrue();

    server.send(
        new ToProxy.DirectoryStart(),
        new ToProxy.DirectoryChanges(List.of(new DirectoryEntry.NoTrunk(Samples.GATEWAY))));
    server.hangUp();
    assertThat(server.expect(ToServer.Greeting.class).hasDirectory()).isFalse();
    assertThat(directory.trunk(Samples.GATEWAY)).isNull();
    assertThat(directory.ownerOf(12025550142L)).isEqualTo(Samples.PBX);

    server.send(new ToProxy.DirectoryStart(), new ToProxy.DirectoryPage(List.of()));
    soon().until(() -> directory.ownerOf(12025550142L) == null);
  }

  @Test
  void badFrameEndsTheConnection() throws Exception {
    connect();

    server.send(Unpooled.copyInt(Integer.MAX_VALUE));

    assertNotReadyBecause("Bad frame");
    server.welcome(10);
    client.awaitReady(PATIENCE);
  }

  @Test
  void serverWhoseCertificateHasAnotherNameIsRefused() throws IOException {
    client = builder.server("localhost", server.port()).start();

    soon()
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> client.awaitReady(Duration.ZERO))
                    .hasMessageContainingAll("TLS failed", "matching localhost"));
  }

  @Test
  void closingFailsWhatWaitsAndForgetsWhatIsCached() throws Exception {
    connect();
    cache.load(grant("bob", 1));
    CompletableFuture<CachedAccount> fetch = cache.fetch("alice");
    CompletableFuture<Long> preload = client.preload(progress -> {});

    client.close();

    assertThat(fetch).failsWithin(PATIENCE);
    soon().until(preload::isCompletedExceptionally);
    assertThat(cache.find("bob")).isNull();
    assertThat(cache.fetch("bob")).isCompletedExceptionally();
    assertThat(fetch).isCompletedExceptionally();
    assertThatThrownBy(() -> client.awaitReady(PATIENCE)).hasMessageContaining("closed");
  }

  @Test
  void refusesSettingsThatCannotWork() throws IOException {
    assertThatThrownBy(builder::start).hasMessageContaining("server()");
    client = builder.server("127.0.0.1", server.port()).start();
    assertThatThrownBy(() -> client.preload(progress -> {})).hasMessageContaining("Authenticator");
    assertThatThrownBy(builder.backup(folder.resolve("none"))::start)
        .hasMessageContaining("does not exist");
    assertThatThrownBy(builder.fetching(Fetching.EVERY_REQUEST)::start)
        .hasMessageContaining("leave out backup()");
  }
}
