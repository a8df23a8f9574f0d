package dev.proxychain.client;

import dev.proxychain.CredentialSource;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * A proxy's source of credentials: a cache that credential servers fill over mutual TLS, and that
 * goes on serving when they stop. Thread-safe; make one per process. Applications do not implement
 * this.
 *
 * <pre>{@code
 * var client = CredentialClient.builder().bundle(path).server("auth.example.com", 7400).start();
 * var authenticator = Authenticator.builder().credentials(client).build();
 * client.awaitReady(Duration.ofSeconds(30));
 * }</pre>
 *
 * <p>Use it when a credential server keeps the accounts; with a store of your own, use {@link
 * dev.proxychain.InProcessCredentials}. The bundle holds a private key: whoever reads it gets this
 * proxy's credentials until the proxy is revoked. While no server answers, a revocation is not
 * heard, so a disabled user is admitted until the cached credentials run out or expire.
 */
public interface CredentialClient extends CredentialSource, AutoCloseable {

  /** Returns a builder, which needs a {@link Builder#bundle} and a {@link Builder#server}. */
  static Builder builder() {
    return new Builder();
  }

  /**
   * Waits until the client has caught up with a server, or has turned to its backup file.
   *
   * @throws IOException naming the cause, if the time runs out or the proxy is revoked; the client
   *     goes on trying
   */
  void awaitReady(Duration limit) throws IOException, InterruptedException;

  /**
   * Loads the credentials of this proxy's home users, and keeps them loaded from then on. Call it
   * after building the {@code Authenticator}, whose schemes decide what is loaded.
   *
   * @param progress is called after each batch, on a thread of the client's
   * @return the number of users loaded. It fails with an {@link IOException} if no server can
   *     supply them now; the client then preloads by itself as soon as one can.
   * @throws IllegalStateException if no authenticator uses this client yet, or with {@link
   *     Fetching#EVERY_REQUEST}
   */
  CompletableFuture<Long> preload(Consumer<PreloadProgress> progress);

  /**
   * Returns a 256-bit HMAC-SHA-256 key for one purpose of the application's. Every process with
   * this proxy's bundle gets the same key, also after the bundle is renewed.
   */
  SecretKey deriveKey(String label);

  /** Returns the client's state now. */
  ClientStatistics statistics();

  /** Disconnects, forgets all credentials and stops the client's threads. */
  @Override
  void close();

  /**
   * The settings of a {@link CredentialClient}, from {@link CredentialClient#builder}. Only the
   * bundle and one server are required. It is not thread-safe.
   */
  final class Builder {
    private @Nullable Path bundle;
    private final List<InetSocketAddress> servers = new ArrayList<>();
    private @Nullable Path backup;
    private Fetching fetching = Fetching.PREFETCH;
    private int roamingCapacity = 100_000;
    private Duration timeout = Duration.ofSeconds(5);
    private Clock clock = Clock.systemUTC();

    private Builder() {}

    /** Sets the file that {@code proxy add} wrote. A renewed one at this path is picked up. */
    public Builder bundle(Path file) {
      this.bundle = file;
      return this;
    }

    /**
     * Adds a credential server. They are tried in this order, and one is kept until it fails.
     *
     * @param host a name or address that the server's certificate has
     */
    public Builder server(String host, int port) {
      if (host.isBlank() || port < 1 || port > 65_535) {
        throw new IllegalArgumentException("A server has a host, and a port from 1 to 65535");
      }
      servers.add(InetSocketAddress.createUnresolved(host.replaceAll("^\\[(.*)]$", "$1"), port));
      return this;
    }

    /**
     * Sets the file that {@code backup} wrote, for when no server answers. A newer one at this path
     * is picked up. The revocations heard since it was made are kept beside it, in {@code
     * FILE.revoked}, so its folder must be writable.
     */
    public Builder backup(Path file) {
      this.backup = file;
      return this;
    }

    /** Sets when the server is asked. The default is {@link Fetching#PREFETCH}. */
    public Builder fetching(Fetching fetching) {
      this.fetching = fetching;
      return this;
    }

    /** Sets how many users are cached besides the home users. The default is 100,000. */
    public Builder roamingCapacity(int users) {
      if (users < 1) {
        throw new IllegalArgumentException("The roaming cache holds at least one user");
      }
      this.roamingCapacity = users;
      return this;
    }

    /**
     * Sets how long a server may be silent before the next is tried. The default is 5 s. A fetch
     * fails after three times this.
     */
    public Builder timeout(Duration timeout) {
      if (timeout.toMillis() < 100 || timeout.toMinutes() >= 10) {
        throw new IllegalArgumentException("The time-out is from 100 ms to less than 10 minutes");
      }
      this.timeout = timeout;
      return this;
    }

    /** Sets the clock by which credentials expire, for tests. Time-outs do not use it. */
    public Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    /**
     * Checks the files and starts to connect. It does not wait for a server.
     *
     * @throws IOException if the bundle or the backup file is refused, with the cause and the fix
     * @throws IllegalStateException if the settings are incomplete or contradict each other
     */
    public CredentialClient start() throws IOException {
      if (bundle == null || servers.isEmpty()) {
        throw new IllegalStateException("Call bundle() and server() first");
      }
      if (backup != null && fetching == Fetching.EVERY_REQUEST) {
        throw new IllegalStateException("EVERY_REQUEST always asks a server; leave out backup()");
      }
      return RemoteSource.start(
          new Settings(
              bundle, List.copyOf(servers), backup, fetching, roamingCapacity, timeout, clock));
    }
  }
}
