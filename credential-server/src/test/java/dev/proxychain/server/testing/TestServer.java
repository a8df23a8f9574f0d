package dev.proxychain.server.testing;

import dev.proxychain.runtime.HostPort;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.pki.Authority;
import dev.proxychain.server.internal.proxy.Restriction;
import dev.proxychain.server.internal.serve.CredentialServer;
import dev.proxychain.server.internal.serve.IssuingPolicy;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A real home and server in this JVM, on loopback, with the clock and policy that a test picks. */
public final class TestServer implements AutoCloseable {
  public static final String REALM = "example.com";

  private final Path folder;
  private final Home home;
  private final MeterRegistry metrics = new SimpleMeterRegistry();
  private final List<CredentialServer> running = new ArrayList<>();

  /** Opens a home that exists. */
  public TestServer(Path folder, Clock clock) throws IOException {
    this.folder = folder;
    this.home = Home.open(folder, Role.SERVER, clock);
  }

  public static TestServer create(Path folder, Clock clock) throws IOException {
    return create(folder, DatabaseAddress.embedded(), clock);
  }

  public static TestServer create(Path folder, DatabaseAddress database, Clock clock)
      throws IOException {
    Home.create(folder, REALM, List.of(), database, clock);
    return new TestServer(folder, clock);
  }

  /** Returns an account whose password is its name and "-secret". */
  public static User user(String name) {
    return User.of(name, Secrets.fromPassword(name, REALM, name + "-secret"));
  }

  public Home home() {
    return home;
  }

  /** Returns the admin service, acting as the commands do. */
  public Admin admin() {
    return new Admin(home, Actor.systemUser());
  }

  /** Adds a {@link #user} to the default realm. */
  public void addUser(String name, String... homeProxies) {
    admin()
        .users()
        .create(
            REALM, name, new UserFields().password(name + "-secret").proxies(List.of(homeProxies)));
  }

  /** Changes an account of the default realm. */
  public void patch(String name, UserFields fields) {
    admin().users().patch(REALM, name, fields, null);
  }

  public void setEnabled(String name, boolean enabled) {
    patch(name, new UserFields().enabled(enabled));
  }

  public MeterRegistry metrics() {
    return metrics;
  }

  /** Adds {@link #user}s in one transaction; the home proxy may be null. */
  public void addUsers(String homeProxy, Stream<String> names) {
    home.accounts()
        .upsert(
            "a test",
            (stored, given) -> given,
            bulk ->
                names.forEach(
                    name ->
                        bulk.put(
                            user(name).withHomeProxies(Stream.ofNullable(homeProxy).toList()))));
  }

  public Path addProxy(String id) throws IOException {
    Path bundle = folder.resolve(id + "-" + UUID.randomUUID() + ".bundle");
    admin().proxies().add(id, Restriction.NONE, Duration.ofDays(Authority.DEFAULT_DAYS), bundle);
    return bundle;
  }

  /** Runs an admin command on this home, with {@code input} as its standard input. */
  public Outcome admin(String input, String... args) {
    return Outcome.of(folder, home.clock(), input, args);
  }

  public CredentialServer start() throws IOException {
    return start(0, IssuingPolicy.DEFAULT);
  }

  /** Starts one more server on this database; port 0 picks a free one. */
  public CredentialServer start(int port, IssuingPolicy policy) throws IOException {
    var server = new CredentialServer(home, HostPort.parse("127.0.0.1:" + port), policy, metrics);
    running.add(server);
    return server;
  }

  public void stop(CredentialServer server) {
    running.remove(server);
    server.close();
  }

  @Override
  public void close() {
    List.copyOf(running).forEach(this::stop);
    home.close();
  }
}
