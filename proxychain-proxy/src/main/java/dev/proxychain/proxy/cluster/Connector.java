package dev.proxychain.proxy.cluster;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.proxy.transport.ReplyLimit;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections to Redis. None is ever reopened: a new one asks the Sentinels or the Cluster
 * afresh where the master is, and no command waits in a queue meanwhile.
 */
final class Connector implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);
  // Or whoever can write to the store could fill our heap with one value.
  private static final int MAX_REPLY_BYTES = 32 << 20;
  private static final RedisCodec<String, byte[]> CODEC =
      RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE);

  /** An open connection, whose commands block. */
  record Connection(AbstractRedisClient client, RedisClusterCommands<String, byte[]> commands)
      implements AutoCloseable {
    @Override
    public void close() {
      shutDown(client);
    }
  }

  private final ClusterSettings settings;
  private final ClientResources resources;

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
  }

  Connection connect() throws IOException {
    StoreUrl url = settings.url();
    ClusterSettings.Password file = settings.password();
    String password = file == null ? null : file.read();
    List<RedisURI> servers =
        url.servers().stream()
            .map(at -> uri(password).withHost(at.host()).withPort(at.port()).build())
            .toList();
    ClientOptions options =
        ClientOptions.builder()
            .autoReconnect(false)
            .maintNotificationsConfig(MaintNotificationsConfig.disabled())
            .socketOptions(SocketOptions.builder().connectTimeout(TIMEOUT).build())
            .sslOptions(settings.tls())
            .build();
    if (url.topology() == StoreUrl.Topology.CLUSTER) {
      var client = RedisClusterClient.create(resources, servers);
      client.setOptions(ClusterClientOptions.builder(options).build());
      return open(client, () -> client.connect(CODEC).sync());
    }
    RedisURI master = servers.get(0);
    if (url.topology() == StoreUrl.Topology.SENTINEL) {
      RedisURI.Builder asked = uri(password).withSentinelMasterId(url.master());
      servers.forEach(asked::withSentinel);
      master = asked.build();
    }
    master.setDatabase(url.database());
    var client = RedisClient.create(resources, master);
    client.setOptions(options);
    return open(client, () -> client.connect(CODEC).sync());
  }

  private static Connection open(
      AbstractRedisClient client, Supplier<RedisClusterCommands<String, byte[]>> connect) {
    try {
      return new Connection(client, connect.get());
    } catch (RuntimeException e) {
      shutDown(client);
      throw e;
    }
  }

  private static void shutDown(AbstractRedisClient client) {
    var unused = client.shutdownAsync(0, TIMEOUT.toSeconds(), SECONDS);
  }

  private RedisURI.Builder uri(@Nullable String password) {
    RedisURI.Builder uri = RedisURI.builder().withSsl(settings.url().tls()).withTimeout(TIMEOUT);
    if (password == null) {
      return uri;
    }
    return settings.user() == null
        ? uri.withPassword(password)
        : uri.withAuthentication(settings.user(), password);
  }

  @Override
  public void close() {
    var unused = resources.shutdown(0, TIMEOUT.toSeconds(), SECONDS);
  }
}
