package dev.proxychain.server.internal.home;

import static dev.proxychain.server.testing.TestServer.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.account.BulkUpsert;
import dev.proxychain.server.internal.account.MasterKey;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.change.ChangeLog;
import dev.proxychain.server.internal.proxy.Proxies;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every database must do. This runs it on H2, and its subclasses on the others. */
class StoreTest extends HomeFixture {
  private static final Duration DAY = Duration.ofDays(1);

  private StoredAccount stored(String name) {
    return accounts.find(List.of(name)).get(name);
  }

  private long revision(String name) {
    return stored(name).forIssuing().orElseThrow().revision();
  }

  private List<Change> changesAfter(long position) {
    return home.changes().after(position, 1000).orElseThrow();
  }

  private BulkUpsert.Totals upsert(Consumer<BulkUpsert> source) {
    return accounts.upsert("a test", (stored, given) -> given, source);
  }

  @Test
  void namesAreExactAndStayText() {
    List<String> names =
        List.of(
            "Alice",
            "álice",
            "00123",
            "123",
            "+15550100",
            "o'b\\rien\"; --%",
            "📞",
            "📟",
            "é".repeat(255));
    names.forEach(name -> server.addUser(name));

    assertThat(accounts.find(names)).containsOnlyKeys(names);
    names.forEach(name -> assertThat(stored(name).user()).isEqualTo(user(name)));
    assertThat(accounts.find(List.of("ALICE", "alice ", "0123"))).isEmpty();
    assertThat(accounts.page("EDGE", 0, 10)).isEmpty();
    assertThatThrownBy(() -> server.addUser("Alice")).hasMessageContaining("Alice exists");
  }

  @Test
  void everyChangeIsRevisedAnnouncedAndAudited() {
    long start = home.changes().head();
    Set<Long> revisions = new HashSet<>(Set.of(revision("alice")));
    List<Runnable> changes =
        List.of(
            () -> server.patch("alice", new UserFields().password("other")),
            () -> server.admin().users().addAlias(TestServer.REALM, "alice", "tel:+15550100"),
            () -> server.patch("alice", new UserFields().proxies(List.of())),
            () -> {
              server.admin().users().remove(TestServer.REALM, "alice", null);
              server.addUser("alice");
            });
    for (Runnable change : changes) {
      change.run();
      assertThat(revisions.add(revision("alice"))).isTrue();
    }
    server.setEnabled("alice", false);

    assertThat(stored("alice").forIssuing()).isEmpty();
    assertThat(changesAfter(start)).hasSize(6).extracting(Change::name).containsOnly("alice");
    List<String> audit = new ArrayList<>();
    PageRequest.forEach(
        page -> server.admin().audit().list(null, Instant.EPOCH, page),
        entry -> audit.add(entry.action()));
    assertThat(audit)
        .endsWith(
            "user passwd",
            "user alias add",
            "user move",
            "user remove",
            "user add",
            "user disable");
  }

  @Test
  void secretsAreEncryptedAndBoundToTheirUser() {
    byte[] sealed =
        home.database()
            .read(sql -> sql.list("SELECT secrets FROM pc_accounts", row -> row.getBytes(1)))
            .get(0);
    Secrets secrets = user("alice").secrets();
    assertThat(HexFormat.of().formatHex(sealed))
        .doesNotContain(
            secrets.key().toHex(), HexFormat.of().formatHex(secrets.ha1().get(Ha1Kind.MD5)));

    server.addUser("bob");
    execute("UPDATE pc_accounts SET secrets = ? WHERE username = 'bob'", (Object) sealed);

    assertThat(stored("bob").forIssuing()).isEmpty();
    assertThatThrownBy(() -> server.setEnabled("bob", true)).hasMessageContaining("altered");
    server.admin().users().remove(TestServer.REALM, "bob", null);
  }

  @Test
  void upsertIsAllOrNothingAndRepeatable() {
    List<User> users =
        Stream.concat(Stream.of("alice"), names(1200)).map(TestServer::user).toList();
    long start = home.changes().head();
    assertThatThrownBy(
            () ->
                upsert(
                    bulk -> {
                      users.forEach(bulk::put);
                      throw new Failure("a bad last row");
                    }))
        .hasMessage("a bad last row");
    assertThat(accounts.page(null, 0, 10))
        .singleElement()
        .extracting(StoredAccount::homeProxies)
        .isEqualTo(List.of("edge"));
    assertThat(home.changes().head()).isEqualTo(start);

    assertThat(upsert(bulk -> users.forEach(bulk::put)))
        .isEqualTo(new BulkUpsert.Totals(1200, 1, 0));
    long imported = home.changes().head();
    assertThat(upsert(bulk -> users.forEach(bulk::put)))
        .isEqualTo(new BulkUpsert.Totals(0, 0, 1201));

    assertThat(changesAfter(imported)).isEmpty();
    List<User> scanned = new ArrayList<>();
    accounts.scan(null, page -> page.forEach(account -> scanned.add(account.user())));
    assertThat(scanned).isEqualTo(users);
  }

  @Test
  void changeThatStartsFirstAndCommitsLastIsNotSkipped() {
    var seen = new AtomicLong(home.changes().head());
    upsert(
        bulk -> {
          bulk.put(user("slow"));
          bulk.flush();
          CompletableFuture.runAsync(() -> server.setEnabled("alice", false)).join();
          assertThat(changesAfter(seen.get())).extracting(Change::name).containsExactly("alice");
          seen.set(home.changes().head());
        });

    assertThat(changesAfter(seen.get())).extracting(Change::name).containsExactly("slow");
  }

  @Test
  void readerOfConcurrentWritersMissesNothing() {
    long cursor = home.changes().head();
    ExecutorService threads = Executors.newFixedThreadPool(6);
    var writing =
        CompletableFuture.allOf(
            names(60)
                .map(
                    name ->
                        CompletableFuture.runAsync(
                                () ->
                                    server
                                        .admin()
                                        .users()
                                        .addAlias(TestServer.REALM, "alice", "sip:" + name + "@a"),
                                threads)
                            .thenRun(() -> server.addUser(name)))
                .toArray(CompletableFuture<?>[]::new));
    List<String> heard = new ArrayList<>();
    for (boolean last = false; !last; ) {
      last = writing.isDone();
      for (Change change : changesAfter(cursor)) {
        heard.add(change.name());
        cursor = change.position();
      }
    }
    threads.shutdown();
    writing.join();

    assertThat(heard).hasSize(120).containsAll(names(60).toList());
    assertThat(stored("alice").profile().aliases()).hasSize(60);
  }

  @Test
  void pruningKeepsThePositionOfAProxyThatWasUpToDate() {
    long old = home.changes().head();
    server.addUser("bob");
    long latest = home.changes().head();
    clock.advance(ChangeLog.RETENTION.plus(DAY));
    server.addUser("carol");

    home.changes().prune();

    assertThat(home.changes().after(old, 10)).isEmpty();
    assertThat(changesAfter(latest)).extracting(Change::name).containsExactly("carol");
  }

  @Test
  void serversThatDrawAtOnceShareOneLease() {
    List<CompletableFuture<List<Lease>>> draws =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> home.leases().renewed("edge", DAY), task -> new Thread(task).start()))
            .limit(4)
            .toList();

    Set<List<Lease>> offers =
        draws.stream().map(CompletableFuture::join).collect(Collectors.toSet());

    assertThat(offers).singleElement().satisfies(offer -> assertThat(offer).hasSize(1));
  }

  @Test
  void revokedProxyLosesItsLeasesAndItsOldBundleForGood() throws IOException {
    Bundle old = Bundle.read(edge);
    Lease lease = home.leases().renewed("edge", DAY).get(0);
    assertThat(home.proxies().statusOf(old.certificate()))
        .isEqualTo(Proxies.CertificateStatus.VALID);

    server.admin().proxies().revoke("edge");
    assertThat(home.leases().unexpired("edge")).isEmpty();
    assertThatThrownBy(() -> home.leases().renewed("edge", DAY)).hasMessageContaining("revoked");
    Bundle fresh = Bundle.read(server.addProxy("edge"));

    assertThat(home.proxies().statusOf(old.certificate()))
        .isEqualTo(Proxies.CertificateStatus.REVOKED);
    assertThat(home.proxies().statusOf(fresh.certificate()))
        .isEqualTo(Proxies.CertificateStatus.VALID);
    assertThat(fresh.secret().isSameAs(old.secret())).isFalse();
    assertThat(home.leases().renewed("edge", DAY).get(0).id()).isGreaterThan(lease.id());
  }

  @Test
  void latestObservedUseIsKeptForEachProxy() {
    StoredAccount alice = stored("alice");
    home.observedUse().observe("edge", alice, new ChainUse(100, 80, 7200));
    home.observedUse().observe("other", alice, new ChainUse(100, 2, 1));
    home.observedUse().save();
    home.observedUse().observe("edge", alice, new ChainUse(100, 90, 7200));
    home.observedUse().save();

    assertThat(home.observedUse().requestsPerDay("edge", List.of(alice)))
        .isEqualTo(Map.of(alice.id(), 1080));
    assertThat(home.observedUse().requestsPerDay("other", List.of(alice)))
        .isEqualTo(Map.of(alice.id(), 48));
  }

  @Test
  void nameThatNoDatabaseCanHoldIsJustUnknown() throws Exception {
    assertThat(ready(edge).fetch("ali\0ce").revision()).isEqualTo(Grant.NO_ACCOUNT);
  }

  @Test
  void missingTableIsNamedAsSuch() {
    assertThatThrownBy(() -> home.database().read(sql -> sql.number("SELECT id FROM pc_absent")))
        .hasMessageFindingMatch("(?i)pc_absent.*restore it from a backup")
        .hasMessageNotContaining("space");
  }

  @Test
  void transactionDoesNotCommitAfterAFailedStatement() {
    assertThatThrownBy(
            () ->
                home.database()
                    .write(
                        sql -> {
                          sql.update("DELETE FROM pc_accounts");
                          return catchThrowable(() -> sql.update("DELETE FROM pc_absent"));
                        }))
        .hasMessageContaining("The database failed");

    assertThat(stored("alice")).isNotNull();
  }

  @Test
  void refusesAnotherKeyAndANewerSchema() throws IOException {
    execute("UPDATE pc_deployment SET schema_version = 4");
    server.admin("", "user", "list").failed(1, "has schema 4");
    execute("UPDATE pc_deployment SET schema_version = 3");

    Files.writeString(folder.resolve("home/master.key"), MasterKey.generate().toHex());
    server.admin("", "user", "list").failed(1, "master key is not that of its database");
  }
}
