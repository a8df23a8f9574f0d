package dev.proxychain.server.internal.command;

import dev.proxychain.runtime.file.OwnerOnly;
import dev.proxychain.server.internal.home.Home;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "database", description = "Back up the H2 database, or accept its file as it is.")
final class DatabaseCommand extends HomeCommand {

  @Command(description = "Write a zip of the H2 database, also while the server runs.")
  void backup(@Option(names = "--out", paramLabel = "FILE", required = true) Path file)
      throws IOException {
    OwnerOnly.requireWritable(file);
    withHome(home -> home.database().copyTo(file));
    out().println("Wrote " + file + ". It opens only with this home's other files.");
  }

  @Command(
      description = "Go on with what H2's file has, although it may lack acknowledged changes.")
  void accept() throws IOException {
    Home.acceptDatabase(folder());
    withHome(home -> home.changes().edit(edit -> edit.audit("database accept", "")));
    out().println("Accepted. See 'audit' for its last change, and make any later ones again.");
  }
}
