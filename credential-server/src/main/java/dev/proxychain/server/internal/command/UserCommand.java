package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.admin.UserFields;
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
    subcommands = {
      UserAddCommand.class,
      UserSetCommand.class,
      UserShowCommand.class,
      UserListCommand.class,
      UserImportCommand.class,
      UserCommand.Alias.class,
      UserNumberCommand.class
    })
final class UserCommand extends HomeCommand {

  @Command(description = "Replace an account's password or key.")
  void passwd(@Mixin AccountOptions account, @Mixin SecretOptions secret) throws IOException {
    account.patch(this, secret.read(this));
    secret.printKey(out());
  }

  @Command(description = "Refuse an account's requests, and keep the account.")
  void disable(@Mixin AccountOptions account) throws IOException {
    account.patch(this, new UserFields().enabled(false));
  }

  @Command(description = "Undo 'user disable'.")
  void enable(@Mixin AccountOptions account) throws IOException {
    account.patch(this, new UserFields().enabled(true));
  }

  @Command(description = "Delete an account and its numbers.")
  void remove(@Mixin AccountOptions account) throws IOException {
    account.run(this, (admin, realm, name) -> admin.users().remove(realm, name, null));
  }

  @Command(description = "Replace an account's home proxies.")
  void move(
      @Mixin AccountOptions account,
      @Option(names = "--proxy", paramLabel = "ID", description = "A proxy that preloads it.")
          @Nullable List<String> proxies,
      @Option(names = "--no-proxy", description = "Let no proxy preload it.") boolean nowhere)
      throws IOException {
    checkUsage(nowhere == (proxies == null), "Give either --proxy ID or --no-proxy");
    account.patch(this, new UserFields().proxies(proxies == null ? List.of() : proxies));
  }

  @Command(name = "alias", description = "Change the addresses that an account may use.")
  static final class Alias extends HomeCommand {
    @Command(description = "Let an account use an address, such as tel:+15550100.")
    void add(@Mixin AccountOptions account, @Parameters(index = "1", paramLabel = "URI") String uri)
        throws IOException {
      account.run(
          this, (admin, realm, name) -> warn(admin.users().addAlias(realm, name, uri).warnings()));
    }

    @Command(description = "Take an address away from an account.")
    void remove(
        @Mixin AccountOptions account, @Parameters(index = "1", paramLabel = "URI") String uri)
        throws IOException {
      account.run(this, (admin, realm, name) -> admin.users().removeAlias(realm, name, uri));
    }

    @Command(
        description = "List the aliases that are another's address or number, and so do not ring.")
    void check(@Mixin RealmScope realm) throws IOException {
      boolean all = realm.isAll(this);
      withHome(
          home ->
              adminOf(home)
                  .users()
                  .forEachAliasWarning(all ? null : realm.in(home), out()::println));
    }
  }
}
