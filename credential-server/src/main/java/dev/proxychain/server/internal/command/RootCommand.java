package dev.proxychain.server.internal.command;

import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top of the command tree, and what its commands take from their process. */
@Command(
    name = "credential-server",
    description = "Keeps SIP accounts, and issues credentials for them to proxies.",
    subcommands = {
      InitCommand.class,
      ServeCommand.class,
      RealmCommand.class,
      UserCommand.class,
      ProxyCommand.class,
      TokenCommand.class,
      BackupCommand.class,
      ServerCommand.class,
      DatabaseCommand.class,
      AuditCommand.class
    })
public final class RootCommand {
  final InputStream in;
  final Clock clock;

  @Option(
      names = "--home",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The server's folder: its keys, settings and, with H2, its accounts.")
  @Nullable Path home;

  public RootCommand(InputStream in, Clock clock) {
    this.in = in;
    this.clock = clock;
  }
}
