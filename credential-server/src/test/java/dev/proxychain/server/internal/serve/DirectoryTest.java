package dev.proxychain.server.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.directory.Registration;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.WireProxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What each proxy is told of realms, numbers and trunks. */
class DirectoryTest extends HomeFixture {
  private static final String ACME = "acme.example";
  private static final String PBX = AccountIds.of("pbx", ACME);
  private static final long NUMBER = 12025550100L;
  private static final DirectoryEntry REALM = new DirectoryEntry.Realm(RealmSettings.named(ACME));
  private static final DirectoryEntry RANGE =
      new DirectoryEntry.Numbers(new NumberRange(NUMBER, NUMBER + 99), PBX);

  private void run(String command) {
    server.admin("secret", command.split(" ")).done();
  }

  private void addAcme() {
    run("realm add acme.example");
    run("user add pbx --password-stdin --proxy edge --realm acme.example");
    run("user number add pbx +12025550100..+12025550199 --realm acme.example");
  }

  private static List<DirectoryEntry> changesIn(List<ToProxy> messages) {
    return messages.stream()
        .filter(ToProxy.DirectoryChanges.class::isInstance)
        .flatMap(message -> ((ToProxy.DirectoryChanges) message).entries().stream())
        .toList();
  }

  @Test
  void proxyHasAllOfItBeforeItIsReady() throws Exception {
    addAcme();
    run("user add gateway --source 192.0.2.7");
    List<String> singles =
        LongStream.range(0, 2 * Wire.MAX_BATCH - 1)
            .mapToObj(n -> "+" + (NUMBER + 1000 + 2 * n))
            .toList();
    server.admin().numbers().add(ACME, "pbx", singles);

    List<DirectoryEntry> copy = ready(edge).directory();

    assertThat(copy).startsWith(REALM, RANGE).doesNotHaveDuplicates().hasSize(singles.size() + 3);
    assertThat(copy)
        .last()
        .isInstanceOfSatisfying(
            DirectoryEntry.Trunk.class,
            trunk -> assertThat(trunk.accountId()).isEqualTo("gateway"));
  }

  @Test
  void proxyThatKeptItsCopyGetsOnlyWhatChanged() throws Exception {
    addAcme();
    long cursor = ready(edge).readyCursor();
    run("realm remove acme.example --with-users");

    WireProxy back = connect(edge).catchUp(new ToServer.Greeting(Wire.VERSION, cursor, true));

    assertThat(back.copies()).isZero();
    assertThat(changesIn(back.missed()))
        .containsExactlyInAnyOrder(
            new DirectoryEntry.NoRealm(ACME), new DirectoryEntry.NoNumbers(NUMBER));
    assertThat(back.missed()).last().isInstanceOf(ToProxy.Revoked.class);
  }

  @Test
  void changeOfVeryManyEntriesSendsANewCopy() throws Exception {
    addAcme();
    long cursor = ready(edge).readyCursor();
    server
        .admin()
        .numbers()
        .add(
            ACME,
            "pbx",
            LongStream.rangeClosed(0, Edit.MAX_DIRECTORY_NAMES)
                .mapToObj(n -> "+" + (NUMBER + 1000 + 2 * n))
                .toList());

    WireProxy back = connect(edge).catchUp(new ToServer.Greeting(Wire.VERSION, cursor, true));

    assertThat(back.copies()).isOne();
    assertThat(back.directory()).hasSize(Edit.MAX_DIRECTORY_NAMES + 3);
  }

  @Test
  void disabledTrunkLeavesTheDirectory() throws Exception {
    run("user add gateway --source 192.0.2.7");
    WireProxy proxy = ready(edge);

    run("user disable gateway");

    assertThat(proxy.next(ToProxy.DirectoryChanges.class).entries())
        .containsOnly(new DirectoryEntry.NoTrunk("gateway"));
    assertThat(ready(edge).directory()).isEmpty();
  }

  @Test
  void restrictedProxyLearnsNothingOfOtherRealms() throws Exception {
    run("proxy restrict edge --realm example.com");
    long cursor = ready(edge).readyCursor();
    addAcme();
    run("user add gateway --source 192.0.2.7 --realm acme.example");

    WireProxy proxy = connect(edge).catchUp(cursor);

    assertThat(proxy.directory()).isEmpty();
    assertThat(proxy.missed().toString()).doesNotContain(ACME);
    assertThat(proxy.fetch(PBX)).usingRecursiveComparison().isEqualTo(Grant.noAccount(PBX));
    assertThat(proxy.fetch("alice").chain()).isNotNull();
  }

  @Test
  void proxyOfVersion1IsServedTheDefaultRealmAndNoAccountThatItWouldNotLimit() throws Exception {
    long cursor = ready(edge).readyCursor();
    addAcme();
    run("user add office --password-stdin --source 192.0.2.0/24");
    run("user set alice --caller-id +15550100");
    run("user add gone --password-stdin");
    run("user disable gone");

    WireProxy old = connect(edge).catchUp(new ToServer.Greeting(Wire.FIRST_VERSION, cursor));

    assertThat(old.copies()).isZero();
    assertThat(
            old.missed().stream()
                .flatMap(message -> ((ToProxy.Revoked) message).changes().stream()))
        .map(ToProxy.Change::accountId)
        .containsOnly("office", "alice", "gone");
    assertThat(old.fetch("alice").profile()).isEqualTo(Profile.PLAIN);
    assertThat(old.fetch("alice").chain()).isNotNull();
    for (String id : List.of(PBX, "office", "gone")) {
      assertThat(old.fetch(id)).usingRecursiveComparison().isEqualTo(Grant.noAccount(id));
    }
  }

  @Test
  void bothOfAPairPreloadAnAccountOfAnyRealm() throws Exception {
    Path twin = server.addProxy("twin");
    run("realm add acme.example");
    run("user add pbx --password-stdin --proxy edge --proxy twin --realm acme.example");

    for (Path bundle : List.of(edge, twin)) {
      WireProxy proxy = ready(bundle);
      proxy.send(new ToServer.Preload(1, WireProxy.BOTH, List.of()));
      assertThat(proxy.next(ToProxy.Preloaded.class).grants())
          .filteredOn(grant -> grant.accountId().equals(PBX))
          .map(Grant::origin)
          .containsExactly(Grant.Origin.HOME);
    }
  }

  @Test
  void registrationsComeFromTheProxiesThatAnswer() throws Exception {
    WireProxy answering = ready(edge);
    WireProxy silent = ready(server.addProxy("silent"));
    connect(server.addProxy("old"))
        .catchUp(new ToServer.Greeting(Wire.FIRST_VERSION, Wire.NO_CURSOR));
    var phone =
        new Registration("sip:alice@example.com", "sip:alice@192.0.2.7", "udp://192.0.2.7:5060", 1);

    var question = new Question.Registrations("alice", true);
    var answer = new Answer.Registrations(List.of(phone));

    CompletableFuture<Survey> found = serving().ask(question);
    ToProxy.Inquiry inquiry = answering.next(ToProxy.Inquiry.class);
    answering.send(new ToServer.Report(inquiry.id(), answer));

    assertThat(inquiry.question()).isEqualTo(question);
    assertThat(silent.next(ToProxy.Inquiry.class).question()).isEqualTo(question);
    assertThat(found.join().responses())
        .map(response -> Map.entry(response.proxy(), response.answer()))
        .containsExactly(
            Map.entry("edge", answer),
            Map.entry("old", new Answer.None()),
            Map.entry("silent", new Answer.None()));
  }
}
