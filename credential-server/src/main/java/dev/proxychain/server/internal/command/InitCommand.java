package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.home.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "init", description = "Create a home: its keys, CA, certificate and schema.")
final class InitCommand extends HomeCommand implements Callable<Integer> {
  @Option(names = "--realm", paramLabel = "REALM", description = "Such as example.com.")
  private @Nullable String realm;

  @Option(
      names = "--name",
      paramLabel = "HOST",
      description = "A name or address that proxies will dial. Loopback is always included.")
  private List<String> hosts = new ArrayList<>();

  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description = "A PostgreSQL or MariaDB database. Default: H2, in the home folder.")
  private String url = "";

  @Option(names = "--db-user", paramLabel = "NAME", description = "The database's user.")
  private String user = "";

  @Option(
      names = "--db-password-stdin",
      description = "Read that user's password from standard input.")
  private boolean passwordOnStdin;

  @Option(
      names = "--join",
      paramLabel = "FILE",
      description = "Become one more server of a deployment, with a file from 'server add'.")
  private @Nullable Path joinFile;

  @Override
  public Integer call() throws IOException {
    if (url.isEmpty() && (!user.isEmpty() || passwordOnStdin)) {
      throw wrongUsage("--db-user and --db-password-stdin need --db");
    }
    if (joinFile != null) {
      if (realm != null || !hosts.isEmpty() || !url.isEmpty()) {
        throw wrongUsage("--join takes the realm, the names and the database from its file");
      }
      Home.join(folder(), joinFile);
      out().println("Joined. Delete " + joinFile + ", which holds the deployment's keys.");
    } else if (realm != null) {
      DatabaseAddress database =
          url.isEmpty()
              ? DatabaseAddress.embedded()
              : new DatabaseAddress(url, user, passwordOnStdin ? readPassword() : "");
      Home.create(folder(), realm, hosts, database, clock());
      out()
          .println("Created " + folder() + " for " + realm + ". Keep a copy of it somewhere safe.");
    } else {
      throw wrongUsage("Give --realm REALM, or --join FILE");
    }
    return 0;
  }
}
