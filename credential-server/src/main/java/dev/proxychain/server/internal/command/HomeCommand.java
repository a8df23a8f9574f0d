package dev.proxychain.server.internal.command;

import dev.proxychain.runtime.cli.BaseCommand;
import dev.proxychain.runtime.cli.PasswordInput;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.proxy.Proxies;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** What every command needs: its home folder, clock and standard input. */
abstract class HomeCommand extends BaseCommand {
  /** Something done with an open home. */
  interface Work {
    void accept(Home home) throws IOException;
  }

  private RootCommand root() {
    return root(RootCommand.class);
  }

  final Path folder() {
    Path home = root().home;
    if (home == null) {
      throw wrongUsage("Missing required option: '--home=DIR'");
    }
    return home;
  }

  final Clock clock() {
    return root().clock;
  }

  final void withHome(Work work) throws IOException {
    try (Home home = Home.open(folder(), Role.COMMAND, clock())) {
      work.accept(home);
    }
  }

  final String readPassword() throws IOException {
    return PasswordInput.read(root().in);
  }

  /** Checks a home proxy's id. One that is not added yet may be a typing mistake, or come later. */
  final void checkHomeProxy(Home home, @Nullable String proxy) {
    if (proxy != null && home.proxies().find(Proxies.requireName(proxy)).isEmpty()) {
      err().println("warning: There is no proxy " + proxy + " yet. Add it with 'proxy add'.");
    }
  }
}
