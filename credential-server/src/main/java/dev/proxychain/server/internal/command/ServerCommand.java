package dev.proxychain.server.internal.command;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "server", description = "Add a server, or renew this one's certificate.")
final class ServerCommand extends HomeCommand {

  @Command(description = "Write the file with which 'init --join' sets up one more server.")
  void add(
      @Option(
              names = "--name",
              paramLabel = "HOST",
              required = true,
              description = "A name or address at which proxies will dial it.")
          List<String> hosts,
      @Option(names = "--out", paramLabel = "FILE", required = true) Path file,
      @Mixin CertificateDays days)
      throws IOException {
    Duration lifetime = days.lifetime(this);
    withHome(home -> home.addServer(hosts, lifetime, file));
    out()
        .println(
            "Wrote " + file + ". It holds the deployment's keys; delete it after 'init --join'.");
  }

  @Command(description = "Replace this server's certificate. A running server picks it up.")
  void renew(
      @Option(names = "--name", paramLabel = "HOST", description = "Default: the names it has now.")
          @Nullable List<String> hosts,
      @Mixin CertificateDays days)
      throws IOException {
    Duration lifetime = days.lifetime(this);
    withHome(home -> home.renewServer(hosts == null ? List.of() : hosts, lifetime));
  }
}
