package dev.proxychain.proxy.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.proxy.transport.ReplyLimit;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.CredentialsProvider;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections to Redis. None is ever reopened: a new one asks the Sentinels or the Cluster
 * afresh where the master is, and no command waits in a queue meanwhile. Thread-safe.
 */
final class Connector implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);
  // Or whoever can write to the store could fill our heap with one value.
  private static final int MAX_REPLY_BYTES = 32 << 20;
  private static final RedisCodec<String, byte[]> CODEC =
      RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE);

  /** An open connection, whose commands block. */
  record Connection(
      StatefulConnection<String, byte[]> link, RedisClusterCommands<String, byte[]> commands)
      implements AutoCloseable {
    @Override
    public void close() {
      var unused = link.closeAsync();
    }
  }

  private final ClusterSettings settings;
  private final ClientResources resources;
  private final AbstractRedisClient client;
  private volatile @Nullable String password;

  Connector(ClusterSettings settings) {
    this.settings = settings;
    this.resources =
        ClientResources.builder()
            .ioThreadPoolSize(2)
            .computationThreadPoolSize(2)
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            // The system's, as for the credential servers. It blocks only Lettuce's own threads.
            .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
            .nettyCustomizer(new ReplyLimit(MAX_REPLY_BYTES))
            .build();
    this.client = newClient(settings.url());
  }

  private AbstractRedisClient newClient(StoreUrl url) {
    List<RedisURI> servers =
        url.servers().stream()
            .map(at -> uri().withHost(at.host()).withPort(at.port()).build())
            .toList();
    ClientOptions options =
        ClientOptions.builder()
            .autoReconnect(false)
            .maintNotificationsConfig(MaintNotificationsConfig.disabled())
            .socketOptions(SocketOptions.builder().connectTimeout(TIMEOUT).build())
            .sslOptions(settings.tls())
            .build();
    if (url.topology() == StoreUrl.Topology.CLUSTER) {
      var cluster = RedisClusterClient.create(resources, servers);
      // It connects to a node at the first command for it, which it would otherwise reject.
      cluster.setOptions(
          ClusterClientOptions.builder(options)
              .disconnectedBehavior(ClientOptions.DisconnectedBehavior.ACCEPT_COMMANDS)
              .build());
      return cluster;
    }
    RedisURI master = servers.get(0);
    if (url.topology() == StoreUrl.Topology.SENTINEL) {
      RedisURI.Builder asked = uri().withSentinelMasterId(url.master());
      servers.forEach(asked::withSentinel);
      master = asked.build();
    }
    master.setDatabase(url.database());
    var single = RedisClient.create(resources, master);
    single.setOptions(options);
    return single;
  }

  private RedisURI.Builder uri() {
    return RedisURI.builder()
        .withSsl(settings.url().tls())
        .withTimeout(TIMEOUT)
        .withAuthentication(
            CredentialsProvider.from(() -> RedisCredentials.just(settings.user(), password)));
  }

  Connection connect() throws IOException {
    if (settings.password() != null) {
      password = settings.password().read();
    }
    if (client instanceof RedisClusterClient cluster) {
      cluster.refreshPartitions();
      var link = cluster.connect(CODEC);
      return new Connection(link, link.sync());
    }
    var link = ((RedisClient) client).connect(CODEC);
    return new Connection(link, link.sync());
  }

  @Override
  public void close() {
    // First the timer, which would otherwise fire at event loops that are gone.
    resources.timer().stop();
    var unused =
        client
            .shutdownAsync(0, TIMEOUT.toSeconds(), SECONDS)
            .whenComplete(
                (done, failure) -> {
                  var unusedToo = resources.shutdown(0, TIMEOUT.toSeconds(), SECONDS);
                });
  }
}
