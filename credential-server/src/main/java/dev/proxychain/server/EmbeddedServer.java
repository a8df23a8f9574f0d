package dev.proxychain.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.runtime.HostPort;
import dev.proxychain.runtime.cli.Cli;
import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.internal.command.RootCommand;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.pki.Authority;
import dev.proxychain.server.internal.proxy.Proxies;
import dev.proxychain.server.internal.proxy.Restriction;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.internal.serve.IssuingPolicy;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The real credential server inside this process, on a free loopback port, for tests and demos.
 *
 * <pre>{@code
 * try (var server = EmbeddedServer.create(folder, "example.com")) {
 *   server.addUser("alice", "secret");
 *   Path bundle = server.addProxy("edge");
 *   int port = server.start().getPort();
 *   var client = CredentialClient.builder().bundle(bundle).server("127.0.0.1", port).start();
 * }
 * }</pre>
 *
 * <p>It is thread-safe. A change that is refused throws a {@link RuntimeException} that says why.
 */
public final class EmbeddedServer implements AutoCloseable {
  private final Path folder;
  private final Home home;
  private final MeterRegistry metrics = new SimpleMeterRegistry();
  private InetSocketAddress address = HostPort.parse("127.0.0.1:0");
  private @Nullable CredentialServer running;

  private EmbeddedServer(Path folder, Home home) {
    this.folder = folder;
    this.home = home;
  }

  /**
   * Creates a home with an H2 database in the folder, as {@code init} does. It does not serve yet.
   */
  public static EmbeddedServer create(Path folder, String realm) throws IOException {
    Home.create(folder, realm, List.of(), DatabaseAddress.embedded(), Clock.systemUTC());
    return new EmbeddedServer(folder, Home.open(folder, Role.SERVER, Clock.systemUTC()));
  }

  /** Adds an account that allows Proxychain and Digest, and has no home proxy. */
  public void addUser(String username, String password) {
    new Admin(home, Actor.systemUser())
        .users()
        .create(home.realm(), username, new UserFields().password(password));
  }

  /** Adds a proxy, and returns its bundle, a new file in the home folder. */
  public Path addProxy(String id) throws IOException {
    Path bundle = folder.resolve(Proxies.requireName(id) + ".bundle");
    new Admin(home, Actor.systemUser())
        .proxies()
        .add(id, Restriction.NONE, Duration.ofDays(Authority.DEFAULT_DAYS), bundle);
    return bundle;
  }

  /**
   * Runs any admin command of {@code credential-server.jar} on this home, and returns its output.
   *
   * @param input its standard input, such as a password
   * @param args such as {@code "user", "disable", "alice"}
   */
  public String admin(String input, String... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    var command = new RootCommand(new ByteArrayInputStream(input.getBytes(UTF_8)), home.clock());
    String[] all =
        Stream.concat(Stream.of("--home=" + folder), Stream.of(args)).toArray(String[]::new);
    if (Cli.run(command, new PrintWriter(out), new PrintWriter(err), all) != 0) {
      throw new IllegalArgumentException(err.toString().strip());
    }
    return out.toString();
  }

  /**
   * Starts to serve, on the same port as the last time if there was one, and returns the address.
   */
  public synchronized InetSocketAddress start() throws IOException {
    if (running == null) {
      running = new CredentialServer(home, address, IssuingPolicy.DEFAULT, metrics);
      address = running.address();
    }
    return address;
  }

  /** Stops serving, as in an outage. Accounts can still be changed, and it can start again. */
  public synchronized void stop() {
    if (running != null) {
      running.close();
      running = null;
    }
  }

  /** Returns how many queries proxies have made since this was created. Preloads do not count. */
  public long queries() {
    return (long)
        metrics.find("proxychain.server.queries").counters().stream()
            .mapToDouble(Counter::count)
            .sum();
  }

  /** Stops serving and closes the database. The folder stays. */
  @Override
  public void close() {
    stop();
    home.close();
  }
}
