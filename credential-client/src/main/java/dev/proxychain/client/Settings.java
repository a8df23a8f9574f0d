package dev.proxychain.client;

import dev.proxychain.internal.credential.CredentialCache;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings from a client's builder. */
record Settings(
    Path bundle,
    List<InetSocketAddress> servers,
    @Nullable Path backup,
    Fetching fetching,
    int roamingCapacity,
    Duration timeout,
    Clock clock) {

  CredentialCache.Mode mode() {
    return switch (fetching) {
      case PREFETCH -> CredentialCache.Mode.PREFETCH;
      case ON_DEMAND -> CredentialCache.Mode.ON_DEMAND;
      case EVERY_REQUEST -> CredentialCache.Mode.EVERY_REQUEST;
    };
  }
}
