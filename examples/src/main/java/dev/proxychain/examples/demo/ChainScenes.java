package dev.proxychain.examples.demo;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.examples.phone.Call;
import dev.proxychain.examples.phone.Outcome;
import dev.proxychain.examples.phone.Phone;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.util.List;

/** The scenes that show Proxychain. Each builds on those before it. */
final class ChainScenes {
  static final String ALICE = "Alice";
  static final String PROXY = "proxy";
  private static final String BOB = "Bob";
  private static final List<String> CALL = List.of(ALICE, PROXY, BOB);

  private final Stage stage;
  private final Network network;
  final Phone alice;
  private final Phone bob;
  private String overheardChallenge = "";
  private String overheardInvite = "";

  ChainScenes(Stage stage, Network network) throws Exception {
    this.stage = stage;
    this.network = network;
    this.alice = stage.phone(ALICE, Network.REALM, PROXY, network.proxy.address());
    this.bob = stage.phone(BOB, Network.REALM, PROXY, network.proxy.address());
  }

  List<Scene> all() {
    return List.of(
        new Scene("Bob registers", CALL, this::registration),
        new Scene("A first call", CALL, this::firstCall),
        new Scene("A second call", CALL, this::secondCall),
        new Scene("A replayed request", List.of(Mallory.NAME, PROXY, BOB), this::replay),
        new Scene("A false proxy", List.of(ALICE, Mallory.NAME), this::falseProxy),
        new Scene("A call with the credential server stopped", CALL, this::outage));
  }

  private String registration() throws Exception {
    stage.register(bob);
    requireCounts(1, network.server.queries(), 1);
    return "The proxy fetched a hash chain for Bob. It never gets a password.";
  }

  private String firstCall() throws Exception {
    long fetches = callBob();
    requireCounts(1, fetches, 1);
    overheardChallenge =
        challenges()
            .get(0)
            .proxychainLine()
            .orElseThrow(() -> new SceneFailure("the challenge held no proof"));
    return "Alice checked the proxy's proof before she answered. One fetch, one challenge.";
  }

  private String secondCall() throws Exception {
    requireCounts(0, callBob(), 0);
    overheardInvite = invitesFromAlice().get(0).text();
    return "Alice sent the next value of her chain at once. No fetch, no challenge.";
  }

  private String replay() throws IOException {
    try (var mallory = new Mallory(PROXY, stage.transcript.tap(Mallory.NAME, PROXY))) {
      int status = mallory.replay(overheardInvite, network.proxy.address());
      SceneFailure.unless(status == 407, "the replay got " + status + ", not 407");
    }
    stage.requireNoPhoneRang();
    return "Mallory resent Alice's last INVITE. Its value is spent, so Bob heard nothing.";
  }

  private String falseProxy() throws Exception {
    // The tap on Alice's phone sees both directions.
    try (var mallory = new Mallory(ALICE, (sent, text) -> {})) {
      Call call = stage.phone(ALICE, Network.REALM, Mallory.NAME, mallory.address()).call("bob");
      mallory.poseAsProxy(overheardChallenge);
      Outcome outcome = Stage.await(call.setUp());
      SceneFailure.unless(
          outcome.failure() == ChallengeOutcome.NETWORK_NOT_AUTHENTICATED
              && invitesFromAlice().size() == 1,
          "the call to a false proxy ended with " + outcome);
      return "Mallory reused the proxy's proof. Alice's phone: \"" + outcome + "\".";
    }
  }

  private String outage() throws Exception {
    network.server.stop();
    SceneFailure.unless(refusesConnections(), "the credential server is still listening");
    requireCounts(0, callBob(), 0);
    return "The server's port is closed, and the proxy still verifies Alice's chain.";
  }

  private boolean refusesConnections() throws IOException {
    try {
      new Socket(network.serverAddress.getAddress(), network.serverAddress.getPort()).close();
      return false;
    } catch (ConnectException refused) {
      return true;
    }
  }

  /** Returns the number of fetches that the call caused. */
  private long callBob() throws Exception {
    long before = network.server.queries();
    stage.wholeCall(alice, "bob");
    SceneFailure.unless(
        stage.transcript.find(m -> m.to().equals(BOB) && m.proxychainLine().isPresent()).isEmpty(),
        "Alice's credentials reached Bob");
    return network.server.queries() - before;
  }

  private void requireCounts(int expectedFetches, long fetches, int expectedChallenges) {
    int challenges = challenges().size();
    SceneFailure.unless(
        fetches == expectedFetches && challenges == expectedChallenges,
        "there were %d fetches and %d challenges, not %d and %d"
            .formatted(fetches, challenges, expectedFetches, expectedChallenges));
  }

  private List<Datagram> challenges() {
    return stage.transcript.find(Datagram::isChallenge);
  }

  private List<Datagram> invitesFromAlice() {
    return stage.transcript.find(message -> message.from().equals(ALICE) && message.is("INVITE"));
  }
}
