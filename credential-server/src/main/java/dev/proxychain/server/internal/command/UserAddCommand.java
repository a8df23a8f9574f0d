package dev.proxychain.server.internal.command;

import dev.proxychain.AccountKey;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.home.Home;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "add", description = "Add an account.")
final class UserAddCommand extends HomeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", description = "Case-sensitive, and without the realm.")
  private String name;

  @Mixin private SecretOptions secret;

  @Option(
      names = "--alias",
      paramLabel = "URI",
      description = "Another address that it may use, such as tel:+15550100.")
  private List<String> aliases = new ArrayList<>();

  @Option(names = "--proxy", paramLabel = "ID", description = "The proxy that preloads it.")
  private @Nullable String proxy;

  @Override
  public Integer call() throws IOException {
    if (secret.wantsKey(this)) {
      AccountKey key = AccountKey.generate();
      withHome(home -> add(home, Secrets.fromKey(key)));
      out().println(key.toHex());
    } else {
      String password = readPassword();
      withHome(home -> add(home, Secrets.fromPassword(name, home.realm(), password)));
    }
    return 0;
  }

  private void add(Home home, Secrets secrets) {
    Secrets allowed = secret.schemes().isEmpty() ? secrets : secrets.allowingOnly(secret.schemes());
    checkHomeProxy(home, proxy);
    home.accounts().add(new User(name, allowed, aliases, proxy, true));
  }
}
