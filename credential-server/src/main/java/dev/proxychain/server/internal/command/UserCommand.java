package dev.proxychain.server.internal.command;

import dev.proxychain.AccountKey;
import dev.proxychain.server.internal.account.StoredAccount;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description = "Add, change and list accounts.",
    subcommands = {UserAddCommand.class, UserImportCommand.class, UserCommand.Alias.class})
final class UserCommand extends HomeCommand {

  @Command(description = "Replace an account's password or key.")
  void passwd(@Parameters(paramLabel = "NAME") String name, @Mixin SecretOptions secret)
      throws IOException {
    if (secret.wantsKey(this)) {
      AccountKey key = AccountKey.generate();
      withHome(home -> home.accounts().changeKey(name, key));
      out().println(key.toHex());
    } else {
      String password = readPassword();
      withHome(home -> home.accounts().changePassword(name, password, secret.schemes()));
    }
  }

  @Command(description = "Refuse an account's requests, and keep the account.")
  void disable(@Parameters(paramLabel = "NAME") String name) throws IOException {
    withHome(home -> home.accounts().setEnabled(name, false));
  }

  @Command(description = "Undo 'user disable'.")
  void enable(@Parameters(paramLabel = "NAME") String name) throws IOException {
    withHome(home -> home.accounts().setEnabled(name, true));
  }

  @Command(description = "Delete an account.")
  void remove(@Parameters(paramLabel = "NAME") String name) throws IOException {
    withHome(home -> home.accounts().remove(name));
  }

  @Command(description = "Change an account's home proxy.")
  void move(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--proxy", paramLabel = "ID", description = "Its new home.")
          @Nullable String proxy,
      @Option(names = "--no-proxy", description = "Let no proxy preload it.") boolean nowhere)
      throws IOException {
    if (nowhere == (proxy != null)) {
      throw wrongUsage("Give either --proxy ID or --no-proxy");
    }
    withHome(
        home -> {
          checkHomeProxy(home, proxy);
          home.accounts().setHomeProxy(name, proxy);
        });
  }

  @Command(description = "List the accounts, oldest first, with no secrets.")
  void list(
      @Option(names = "--json", description = "Print an array of objects.") boolean json,
      @Option(names = "--proxy", paramLabel = "ID", description = "Only this proxy's home users.")
          @Nullable String proxy)
      throws IOException {
    withHome(
        home -> {
          var listing =
              new Listing(out(), json, "username", "enabled", "schemes", "proxy", "aliases");
          home.accounts().scan(proxy, page -> page.forEach(account -> print(account, listing)));
          listing.end();
        });
  }

  private static void print(StoredAccount account, Listing listing) {
    List<String> schemes = account.schemes().stream().map(String::valueOf).toList();
    listing.row(
        account.username(), account.enabled(), schemes, account.homeProxy(), account.aliases());
  }

  @Command(name = "alias", description = "Change the addresses that an account may use.")
  static final class Alias extends HomeCommand {
    @Command(description = "Let an account use an address, such as tel:+15550100.")
    void add(
        @Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "URI") String uri)
        throws IOException {
      withHome(home -> home.accounts().addAlias(name, uri));
    }

    @Command(description = "Take an address away from an account.")
    void remove(
        @Parameters(paramLabel = "NAME") String name, @Parameters(paramLabel = "URI") String uri)
        throws IOException {
      withHome(home -> home.accounts().removeAlias(name, uri));
    }
  }
}
