package dev.proxychain.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.HostPort;
import dev.proxychain.runtime.cli.Cli;
import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.command.RootCommand;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.home.HomeAccess;
import dev.proxychain.server.internal.proxy.Proxies;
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
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The real credential server inside this process: for an application that keeps its accounts in
 * Proxychain and wants no second program, and for tests. It has no HTTP API and no metrics port.
 *
 * <pre>{@code
 * try (var server = EmbeddedServer.open(folder, "example.com")) {
 *   server.provisioning("app").addAccount("example.com", "alice", new AccountChange().password(pw));
 *   Path bundle = server.addProxy("edge");
 *   int port = server.start().getPort();
 *   var client = CredentialClient.builder().bundle(bundle).server("127.0.0.1", port).start();
 * }
 * }</pre>
 *
 * <p>The folder holds the master key and the CA's key, so whoever reads it can pose as any user or
 * proxy. It is an ordinary home: the commands of {@code credential-server.jar} work on it too.
 *
 * <p>It is thread-safe, and every method blocks. Do not interrupt a thread that uses it. What is
 * refused or fails throws a {@link ProvisioningException}, unless a method names another.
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
   * Creates a home with an H2 database in the folder, as {@code init} does. A folder that has one
   * already is refused. It does not serve yet.
   *
   * @throws IllegalArgumentException if the realm's name is not valid
   */
  public static EmbeddedServer create(Path folder, String realm) throws IOException {
    try {
      Home.create(folder, realm, List.of(), DatabaseAddress.embedded(), Clock.systemUTC());
    } catch (Failure e) {
      throw new ProvisioningException(e);
    }
    return reopen(folder, realm);
  }

  /**
   * Opens the home in the folder with all that it holds, or {@linkplain #create creates} it if
   * there is none. It does not serve yet. A home that {@code init} made may have any database.
   *
   * @param realm the home's default realm; one that has another is refused
   */
  public static EmbeddedServer open(Path folder, String realm) throws IOException {
    return Home.existsIn(folder) ? reopen(folder, realm) : create(folder, realm);
  }

  private static EmbeddedServer reopen(Path folder, String realm) throws IOException {
    try {
      Home home = Home.open(folder, Role.SERVER, Clock.systemUTC());
      if (!home.realm().equals(realm)) {
        home.close();
        throw Refusal.conflict(
            "realm",
            "%s is the home of %s. Name that realm, or choose another folder."
                .formatted(folder, home.realm()));
      }
      return new EmbeddedServer(folder, home);
    } catch (Failure e) {
      throw new ProvisioningException(e);
    }
  }

  /**
   * Returns the way to this server's realms, accounts, numbers and proxies. It works until this is
   * closed, whether or not this serves, and need not be closed itself.
   *
   * @param actor who the audit log says made the changes
   * @throws IllegalArgumentException if the actor is empty, too long or has a control character
   */
  public Provisioning provisioning(String actor) {
    return provisioning(Provisioning.actorNamed(actor));
  }

  private Provisioning provisioning(Actor actor) {
    return new Provisioning(actor, HomeAccess.borrowing(home));
  }

  /** Adds an account of the default realm that allows Proxychain and Digest. */
  public void addUser(String username, String password) {
    provisioning(Actor.systemUser())
        .addAccount(home.realm(), username, new AccountChange().password(password));
  }

  /** Adds a proxy, and returns its {@link #bundle}, which is a new file. */
  public Path addProxy(String id) throws IOException {
    Path bundle = bundle(id);
    provisioning(Actor.systemUser()).addProxy(id, bundle);
    return bundle;
  }

  /** Returns where {@link #addProxy} puts a proxy's bundle, whether or not it has done so. */
  public Path bundle(String id) {
    try {
      return folder.resolve(Proxies.requireName(id) + ".bundle");
    } catch (Failure e) {
      throw new ProvisioningException(e);
    }
  }

  /**
   * Runs any admin command of {@code credential-server.jar} on this home, and returns its output.
   *
   * @param input its standard input, such as a password
   * @param args such as {@code "user", "disable", "alice"}
   * @throws IllegalArgumentException with the command's message, if it fails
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
   * Starts to serve, and returns the address: that of the last start of this object, or else a free
   * port on loopback. It does nothing more if it serves already.
   *
   * @throws IOException if it cannot listen there
   */
  public synchronized InetSocketAddress start() throws IOException {
    return running == null ? start(address) : address;
  }

  /**
   * Starts to serve at this address, and returns it with the port that it got. The server's
   * certificate names only loopback, until {@code server renew --name} adds the host by which
   * proxies on other machines know it.
   *
   * @throws IOException if it cannot listen there
   * @throws IllegalStateException if it serves already
   */
  public synchronized InetSocketAddress start(InetSocketAddress listen) throws IOException {
    if (running != null) {
      throw new IllegalStateException("It serves already; call stop() first");
    }
    try {
      running = new CredentialServer(home, listen, IssuingPolicy.DEFAULT, metrics);
    } catch (Failure e) {
      throw new IOException(e.getMessage(), e);
    }
    address = running.address();
    return address;
  }

  /** Stops serving, as in an outage. Accounts can still be changed, and it can start again. */
  public synchronized void stop() {
    if (running != null) {
      running.close();
      running = null;
    }
  }

  /** Returns how many queries proxies have made since this was opened. Preloads do not count. */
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
