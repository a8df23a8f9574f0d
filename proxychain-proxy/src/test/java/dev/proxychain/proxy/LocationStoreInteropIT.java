package dev.proxychain.proxy;

import static dev.proxychain.proxy.Hosting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.proxy.cluster.ClusterSettings;
import dev.proxychain.proxy.cluster.StoreUrl;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.conformance.UdpPeer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The ways in which Redis is run, and in which it fails. */
class LocationStoreInteropIT extends Clustered {
  private static final String PASSWORD = "open-sesame";

  private static final String USER =
      "user proxy on >"
          + PASSWORD
          + " ~proxychain:* +@connection +@stream +@hash +exists +expire +unlink";

  private Node east;
  private Node west;

  private void start(Redis redis) throws Exception {
    start(bundle -> new ClusterSettings("redis://" + redis.address(), bundle));
  }

  private void start(Function<Path, ClusterSettings> store) throws Exception {
    east = new Node("east", store).start();
    west = new Node("west", store).start();
  }

  private void awaitStore(int up) {
    east.await("location.up", up);
    west.await("location.up", up);
  }

  @Test
  void proxiesGoOnWithoutTheStoreAndFillItAgain() throws Exception {
    Redis redis = new Redis(programs).start();
    start(redis);
    west.awaitOther("up");
    NatPhone bob = west.phone("bob").registered();
    east.awaitCopies(1);

    redis.kill();
    awaitStore(0);
    NatPhone alice = east.phone("alice").registered();
    NatPhone carol = east.phone("carol");
    carol.call(carol.request("INVITE").replace("sip:bob@", "sip:alice@"), alice.peer);
    alice.hangUp(alice.call(bob.peer), bob.peer);
    bob.complete(bob.request("REGISTER").with("Expires", "0"));
    // East still has the binding, and west knows better.
    assertThat(alice.complete(alice.request("INVITE")).status()).isEqualTo(480);
    redis.start();

    east.awaitCopies(0);
    west.awaitCopies(1);
    bob.call(bob.request("INVITE").replace("INVITE sip:bob@", "INVITE sip:alice@"), alice.peer);
  }

  @Test
  void proxiesStartAndServeWhileTheStoreIsMissingOrHangs() throws Exception {
    var redis = new Redis(programs);
    start(redis);
    west.phone("alice").call(west.phone("bob").registered().peer);

    redis.start();
    east.awaitCopies(1);
    redis.ask("client pause 600000 all");

    NatPhone alice = east.phone("alice").registered();
    NatPhone carol = east.phone("carol");
    carol.call(carol.request("INVITE").replace("sip:bob@", "sip:alice@"), alice.peer);
    awaitStore(0);
    assertThat(west.gauge("location.bindings")).isZero();
    redis.kill();
    redis.start();
    west.awaitCopies(1);
  }

  @Test
  void phoneThatMovedInAnOutageKeepsItsNewBindingAfterARestart() throws Exception {
    Redis redis = new Redis(programs);
    start(redis);
    NatPhone bob = west.phone("bob").registered();
    east.phone("bob", bob.peer).registered();
    east.proxy.close();
    redis.start();

    east.start();

    west.await("bindings", 0);
    west.awaitCopies(1);
    assertThat(east.gauge("bindings")).isOne();
  }

  @Test
  void whatIsDeletedOrAddedInTheStoreIsPutRight() throws Exception {
    Redis redis = new Redis(programs).start();
    start(redis);
    west.phone("bob").registered();
    east.awaitCopies(1);
    String cards = redis.ask("keys *:proxies");

    redis.ask("hset " + cards + " udp://127.0.0.1:9 nonsense");
    for (String log : redis.ask("keys *:log:*").lines().toList()) {
      redis.ask("xadd " + log + " * entry nonsense");
    }
    soon().until(() -> east.count("location.dropped", "cause", "invalid") >= 2);
    soon().until(() -> west.count("location.rewrites") >= 2);
    redis.ask("flushall");
    east.proxy.close();
    east.start();

    east.awaitCopies(1);
    assertThat(east.gauge("location.proxies", "state", "up")).isOne();
    soon().untilAsserted(() -> assertThat(redis.ask("keys *:log:*").lines()).hasSize(2));
  }

  @Test
  void logIsRewrittenBeforeItGrowsWithoutBoundAndLosesNothing() throws Exception {
    Redis redis = new Redis(programs).start();
    west =
        new Node("west", redis)
            .start(one -> one.authentication(null).withoutAuthentication("example.com"));
    east = new Node("east", redis).start();
    int phones = 1500;

    for (int round = 0; round < 10 && west.count("location.rewrites") < 2; round++) {
      try (var peer = new UdpPeer()) {
        for (int n = 0; n < phones; n++) {
          peer.exchange(
              peer.request("REGISTER", "u" + n).replace(peer.hostPort() + ">", "phone.invalid>"),
              west.address);
        }
      }
      west.await("location.unwritten", 0);
    }

    assertThat(west.count("location.rewrites")).isGreaterThan(1);
    east.awaitCopies(phones);
    east.proxy.close();
    east.start().awaitCopies(phones);
  }

  @Test
  void hugeValueInTheStoreCostsOnlyTheConnection() throws Exception {
    Redis redis = new Redis(programs).start();
    start(redis);
    awaitStore(1);
    String cards = redis.ask("keys *:proxies");
    String fill = "redis.call('hset',KEYS[1],'big',string.rep('x',40000000))";

    redis.ask("eval " + fill + " 1 " + cards);
    awaitStore(0);
    redis.ask("hdel " + cards + " big");

    assertConnects(east, west);
  }

  @Test
  void takesTlsAUserAndAPasswordThatChanges() throws Exception {
    Path certificate = certificate("");
    Path key = folder.resolve("key.pem");
    Redis redis = overTls("user default off", USER);
    var password = new AtomicReference<>("wrong");
    StoreUrl url = StoreUrl.parse("rediss://" + redis.address() + "/3");
    start(
        bundle ->
            new ClusterSettings(
                url, bundle, null, "proxy", password::get, certificate, certificate, key));
    assertThat(east.gauge("location.up")).isZero();

    password.set(PASSWORD);

    assertConnects(east, west);
    StoreUrl byName = StoreUrl.parse("rediss://localhost:" + redis.port);
    Path stranger = certificate("other-");
    for (ClusterSettings refused :
        List.of(
            new ClusterSettings(
                url,
                server.bundle("east"),
                null,
                "proxy",
                password::get,
                stranger,
                certificate,
                key),
            new ClusterSettings(
                byName,
                server.bundle("east"),
                null,
                "proxy",
                password::get,
                certificate,
                certificate,
                key))) {
      Node doubter = new Node("east", bundle -> refused).start();
      assertThat(doubter.count("location.errors")).isPositive();
      assertThat(doubter.gauge("location.proxies", "state", "up")).isZero();
    }
  }

  private Redis overTls(String... more) throws Exception {
    String tls =
        """
        port 0
        tls-port PORT
        tls-cert-file cert.pem
        tls-key-file key.pem
        tls-ca-cert-file cert.pem
        tls-replication yes""";
    return new Redis(
            programs, Stream.concat(Stream.of(tls), Stream.of(more)).toArray(String[]::new))
        .start();
  }

  @Test
  void followsTheSentinelsToANewMaster() throws Exception {
    Path certificate = certificate("");
    String secured = "requirepass " + PASSWORD + "\nmasterauth " + PASSWORD;
    Redis master = overTls(secured);
    overTls(secured, "replicaof 127.0.0.1 " + master.port).await("sync: Finished with success");
    Redis sentinel =
        overTls(
            "sentinel monitor sip 127.0.0.1 " + master.port + " 1",
            "sentinel auth-pass sip " + PASSWORD,
            "sentinel down-after-milliseconds sip 1000",
            "sentinel failover-timeout sip 3000");
    sentinel.await("\\+slave");
    var stopped = new Redis(programs);
    StoreUrl url =
        StoreUrl.parse(
            "rediss-sentinel://" + stopped.address() + "," + sentinel.address() + "#sip");
    Path key = folder.resolve("key.pem");
    start(
        bundle ->
            new ClusterSettings(
                url, bundle, null, null, () -> PASSWORD, certificate, certificate, key));
    assertConnects(east, west);

    master.kill();

    assertConnects(east, west);
  }

  @Test
  void followsItsKeysInARedisCluster() throws Exception {
    int bus = Programs.freePort();
    Redis owner = node(bus);
    Redis replica = node(Programs.freePort());
    owner.ask("cluster addslotsrange 0 16383");
    replica.ask("cluster meet 127.0.0.1 " + owner.port + " " + bus);
    String id = owner.ask("cluster myid");
    soon().until(() -> replica.ask("cluster replicate " + id).equals("OK"));
    StoreUrl url = StoreUrl.parse("redis-cluster://" + replica.address());
    start(
        bundle ->
            new ClusterSettings(url, bundle, null, "proxy", () -> PASSWORD, null, null, null));
    assertConnects(east, west);

    owner.kill();
    replica.ask("cluster failover takeover");

    assertConnects(east, west);
  }

  private Redis node(int bus) throws Exception {
    return new Redis(
            programs,
            "cluster-enabled yes",
            "cluster-config-file PORT.nodes",
            "cluster-port " + bus,
            USER + " +cluster|myid +cluster|nodes +info")
        .start();
  }
}
