package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.HostPort;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A credential server's home with numbered accounts, made by its own commands.
 *
 * <p>The first accounts are the home users of the proxy {@link #EDGE}. The proxy {@link #EMPTY} has
 * none.
 */
public final class ServerHome {
  public static final String REALM = "example.com";
  public static final String EDGE = "edge";
  public static final String EMPTY = "empty";
  public static final int MAX_ACCOUNTS = 10_000_000;
  public static final int HEAP_MEGABYTES = 512;

  private static final long FIRST_NUMBER = 15_550_000_000L;

  private final Testbed testbed;
  private final Path folder;
  private final int usersPerRealm;

  /** A {@code serve} that is ready. */
  public record Server(Child process, int port, Metrics metrics) {}

  public ServerHome(Testbed testbed, Path folder) {
    this(testbed, folder, MAX_ACCOUNTS);
  }

  /** Creates a home whose accounts fill {@link #REALM}, and then one more realm after another. */
  public ServerHome(Testbed testbed, Path folder, int usersPerRealm) {
    this.usersPerRealm = usersPerRealm;
    this.testbed = testbed;
    this.folder = folder;
  }

  public static String username(int index) {
    return "+" + (FIRST_NUMBER + index);
  }

  public static String password(int index) {
    return "secret-" + index;
  }

  private String realmOf(int index) {
    return index < usersPerRealm ? REALM : "customer" + index / usersPerRealm + ".example";
  }

  Subscriber subscriber(int index, Login login) {
    return new Subscriber(username(index), realmOf(index), password(index), login);
  }

  /**
   * Creates and fills the home, unless an earlier run has left it whole.
   *
   * @param initOptions such as {@code --db}
   */
  public void prepare(int accounts, int homeUsers, Figures figures, String... initOptions)
      throws Exception {
    figures.put("accounts", accounts);
    figures.put("homeUsers", homeUsers);
    Path mark = folder.resolve("prepared");
    String sizes = "--accounts " + accounts + " --home-users " + homeUsers;
    if (Files.exists(mark)) {
      String found = Files.readString(mark).strip();
      if (!found.equals(sizes)) {
        throw new Failure(
            folder + " was prepared with " + found + ". Give those, or a new folder.");
      }
      return;
    }
    init(List.of(EDGE, EMPTY), initOptions);
    Duration home = importRange(0, homeUsers, "--proxy " + EDGE);
    figures.putSeconds("importSeconds", home.plus(importRange(homeUsers, accounts, "")));
    Files.writeString(mark, sizes);
  }

  /** Creates a home with these proxies in place of the usual two. Each preloads every account. */
  public void prepareFor(List<String> proxies, int accounts, String... initOptions)
      throws Exception {
    init(proxies, initOptions);
    importRange(0, accounts, "--proxy " + String.join(" --proxy ", proxies));
  }

  private void init(List<String> proxies, String... options) throws Exception {
    Files.createDirectories(folder);
    admin("init --realm " + REALM, options).awaitOutput();
    for (String proxy : proxies) {
      admin("proxy add " + proxy, "--out", bundle(proxy).toString()).awaitOutput();
    }
  }

  private Duration importRange(int from, int to, String options) throws Exception {
    if (from == to) {
      return Duration.ZERO;
    }
    testbed.say("Importing " + (to - from) + " accounts");
    Path file = testbed.file("accounts.csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("username,domain,password\n");
      for (int index = from; index < to; index++) {
        out.write(username(index) + "," + realmOf(index) + "," + password(index) + "\n");
      }
    }
    Child job =
        admin(
            "user import " + (to > usersPerRealm ? "--all-realms " : "") + options,
            file.toString());
    job.awaitOutput();
    return job.age();
  }

  public Path bundle(String proxy) {
    return folder.resolve(proxy + ".bundle");
  }

  /**
   * Starts a command of the server's jar.
   *
   * @param words with spaces between them
   * @param more arguments that may hold spaces
   */
  public Child admin(String words, String... more) throws IOException {
    return launch(List.of("-Xmx" + HEAP_MEGABYTES + "m"), words, more);
  }

  private Child launch(List<String> jvmOptions, String words, String... more) throws IOException {
    List<String> args = new ArrayList<>(List.of(words.strip().split(" ", -1)));
    args.addAll(List.of(more));
    args.add("--home=" + folder.resolve("home"));
    return testbed.startServerJar(args.get(0), jvmOptions, args);
  }

  /** Starts a server; port 0 picks a free one. */
  public Server serve(int port, String... options) throws Exception {
    return onceReady(admin(serveCommand(port), options));
  }

  /** Starts a server on a free port, with the heap that the JVM picks. */
  public Server serveWithoutJvmFlags() throws Exception {
    return onceReady(launch(List.of(), serveCommand(0)));
  }

  private static String serveCommand(int port) {
    return "serve --listen %1$s:%2$s --metrics %1$s:0".formatted(Testbed.LOOPBACK, port);
  }

  private static Server onceReady(Child process) throws Exception {
    List<String> ready = process.awaitReady();
    var metrics = new Metrics("http://" + ready.get(ready.indexOf("metrics") + 1));
    return new Server(process, HostPort.parse(ready.get(1)).getPort(), metrics);
  }

  /** Writes the backup file of {@link #EDGE}, and returns how many accounts it has. */
  public long backUp(Path file, String options) throws Exception {
    String said = admin("backup " + EDGE + " " + options, "--out", file.toString()).awaitOutput();
    return Long.parseLong(said.split(" ", -1)[1]);
  }
}
