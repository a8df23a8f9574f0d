package dev.proxychain.server.internal.command;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.CommandLineOnly;
import dev.proxychain.server.internal.admin.PageRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "token", description = "Add, revoke and list the tokens of the HTTP API.")
final class TokenCommand extends HomeCommand {
  /** What a token may do. */
  static final class Rights {
    // In a settings file, realm is the one that init makes.
    @CommandLineOnly
    @Option(
        names = "--realm",
        paramLabel = "REALM",
        description = "Hold it to this realm's accounts.")
    private @Nullable String realm;

    @Option(names = "--read-only", description = "Let it change nothing.")
    private boolean readOnly;
  }

  @Command(description = "Print a new token. It cannot be shown again.")
  void add(@Parameters(paramLabel = "NAME") String name, @Mixin Rights rights) throws IOException {
    withAdmin(admin -> out().println(admin.tokens().add(name, rights.realm, rights.readOnly)));
    if (out().checkError()) {
      throw new Failure(
          "The token could not be written. Check where standard output goes, then revoke it and add it again.");
    }
  }

  @Command(description = "End a token at once, at every server.")
  void revoke(@Parameters(paramLabel = "NAME") String name) throws IOException {
    withAdmin(admin -> admin.tokens().revoke(name));
  }

  @Command(description = "List the tokens, with no secrets.")
  void list(@Option(names = "--json", description = "Print an array of objects.") boolean json)
      throws IOException {
    withAdmin(
        admin -> {
          var listing = new Listing(out(), json, "name", "realm", "readOnly", "created");
          PageRequest.forEach(
              admin.tokens()::list,
              token ->
                  listing.row(
                      token.name(), token.realm(), token.readOnly(), token.created().toString()));
          listing.end();
        });
  }
}
