package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.UserView;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List a realm's accounts, oldest first, with no secrets.")
final class UserListCommand extends HomeCommand implements Callable<Integer> {
  @Mixin private RealmScope realm;

  @Option(names = "--json", description = "Print an array of objects.")
  private boolean json;

  @Option(names = "--proxy", paramLabel = "ID", description = "Only this proxy's home users.")
  private @Nullable String proxy;

  @Override
  public Integer call() throws IOException {
    boolean allRealms = realm.isAll(this);
    withHome(
        home -> {
          Admin admin = adminOf(home);
          String only = allRealms ? null : admin.realms().get(realm.in(home)).settings().name();
          var listing =
              allRealms
                  ? new Listing(
                      out(), json, "username", "enabled", "schemes", "proxy", "aliases", "realm")
                  : new Listing(out(), json, "username", "enabled", "schemes", "proxy", "aliases");
          admin.users().forEach(only, proxy, user -> print(user, allRealms, listing));
          listing.end();
        });
    return 0;
  }

  private void print(UserView user, boolean allRealms, Listing listing) {
    List<String> schemes = user.schemes().stream().map(String::valueOf).toList();
    // Scripts read it as one string.
    Object home = json ? user.proxies().stream().findFirst().orElse(null) : user.proxies();
    if (allRealms) {
      listing.row(user.name(), user.enabled(), schemes, home, user.aliases(), user.realm());
    } else {
      listing.row(user.name(), user.enabled(), schemes, home, user.aliases());
    }
  }
}
