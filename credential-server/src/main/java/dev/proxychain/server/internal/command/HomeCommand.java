package dev.proxychain.server.internal.command;

import dev.proxychain.runtime.cli.PasswordInput;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.proxy.Proxies;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What every command needs: its home folder and its streams. */
abstract class HomeCommand {
  /** Something done with an open home. */
  interface Work {
    void accept(Home home) throws IOException;
  }

  @Spec private CommandSpec spec;

  private RootCommand root() {
    return (RootCommand) spec.root().userObject();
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

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  final ParameterException wrongUsage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  final int inRange(String option, int value, int min, int max) {
    if (value < min || value > max) {
      throw wrongUsage("%s must be from %d to %d".formatted(option, min, max));
    }
    return value;
  }

  /** Checks a home proxy's id. One that is not added yet may be a typing mistake, or come later. */
  final void checkHomeProxy(Home home, @Nullable String proxy) {
    if (proxy != null && home.proxies().find(Proxies.requireName(proxy)).isEmpty()) {
      err().println("warning: There is no proxy " + proxy + " yet. Add it with 'proxy add'.");
    }
  }
}
