package dev.proxychain.benchmarks.testbed.rig;

import static java.util.Objects.requireNonNull;

import dev.proxychain.runtime.file.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL of the testbed's own, on loopback, with its default settings for durability. */
public final class PostgresCluster {
  private static final Path DEBIAN_PROGRAMS = Path.of("/usr/lib/postgresql");
  private static final int RETRY_MILLIS = 250;
  private static final String OWNER = "postgres";
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private final Testbed testbed;
  private final Path folder;
  private final String port = Integer.toString(Testbed.freePort());
  private @Nullable Child running;

  private PostgresCluster(Testbed testbed, Path folder) throws IOException {
    this.testbed = testbed;
    this.folder = folder;
  }

  public static PostgresCluster create(Testbed testbed) throws Exception {
    // Outside the testbed's folder, which PostgreSQL's user may not enter.
    return createIn(Path.of(System.getProperty("java.io.tmpdir")), testbed);
  }

  public static PostgresCluster createIn(Path parent, Testbed testbed) throws Exception {
    Path folder = Files.createTempDirectory(parent.toAbsolutePath(), "proxychain-postgresql");
    testbed.own(() -> OwnerOnly.deleteTree(folder));
    if (IS_ROOT) {
      var users = folder.getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(folder, users.lookupPrincipalByName(OWNER));
    }
    var cluster = new PostgresCluster(testbed, folder);
    cluster
        .launch("initdb", "--username=" + OWNER, "--auth=trust", "--no-locale", "-E", "UTF8")
        .awaitOutput();
    cluster.start();
    return cluster;
  }

  /** Returns the options that make {@code init} use it. */
  public String[] initOptions() {
    return new String[] {"--db=" + url(), "--db-user=" + OWNER};
  }

  private String url() {
    return "jdbc:postgresql://" + Testbed.LOOPBACK + ":" + port + "/postgres";
  }

  /** Starts it, and waits until it has recovered from any crash. */
  public void start() throws Exception {
    Child server = launch("postgres", "-h", Testbed.LOOPBACK, "-p", port, "-k", "");
    running = server;
    testbed.await("PostgreSQL to start", () -> answers(server));
  }

  private boolean answers(Child server) throws InterruptedException {
    if (server.hasEnded()) {
      throw server.failure();
    }
    try {
      DriverManager.getConnection(url(), OWNER, "").close();
      return true;
    } catch (SQLException starting) {
      Thread.sleep(RETRY_MILLIS);
      return false;
    }
  }

  public void kill() {
    process().kill();
  }

  public Child process() {
    return requireNonNull(running);
  }

  private Child launch(String program, String... args) throws IOException {
    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      // PostgreSQL refuses to run as root.
      command.addAll(List.of("setpriv", "--reuid=" + OWNER, "--regid=" + OWNER, "--clear-groups"));
    }
    command.addAll(List.of(locate(program), "-D", folder.toString()));
    command.addAll(List.of(args));
    return testbed.start(program, command);
  }

  // Debian keeps these programs off the PATH.
  private static String locate(String program) throws IOException {
    if (!Files.isDirectory(DEBIAN_PROGRAMS)) {
      return program;
    }
    try (Stream<Path> versions = Files.list(DEBIAN_PROGRAMS)) {
      return versions
          .map(version -> version.resolve("bin").resolve(program))
          .filter(Files::isExecutable)
          .map(Path::toString)
          .max(Comparator.naturalOrder())
          .orElse(program);
    }
  }
}
