package dev.proxychain.server.internal.command;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.BaseCommand;
import dev.proxychain.runtime.cli.PasswordInput;
import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.home.Home;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What every command needs: its home folder, clock and standard input. */
abstract class HomeCommand extends BaseCommand {
  /** Something done with an open home. */
  interface Work {
    void accept(Home home) throws IOException;
  }

  /** Something done with the admin service. */
  interface AdminWork {
    void accept(Admin admin) throws IOException;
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
    } catch (Refusal e) {
      throw new Failure((e.getMessage() + " " + adviceOn(e)).strip(), e);
    }
  }

  final void withAdmin(AdminWork work) throws IOException {
    withHome(home -> work.accept(adminOf(home)));
  }

  static Admin adminOf(Home home) {
    return new Admin(home, Actor.systemUser());
  }

  /** Returns the command that helps. The service does not know the command line. */
  private static String adviceOn(Refusal refusal) {
    return switch (refusal.kind()) {
      case NOT_FOUND ->
          switch (refusal.field()) {
            case "name" -> "See 'user list'.";
            case "aliases" -> "See 'user show'.";
            case "numbers" -> "See 'user number list'.";
            case "realm" -> "See 'realm list', or use 'realm add'.";
            case "proxy" -> "See 'proxy list', or use 'proxy add'.";
            case "token" -> "See 'token list'.";
            default -> "";
          };
      case CONFLICT ->
          switch (refusal.field()) {
            case "name" -> "Use 'user passwd' to change its password.";
            case "realm" -> "Use 'realm set' to change it.";
            case "withUsers" -> "Use --with-users for that.";
            case "proxy" -> "Use 'proxy renew' for a new bundle.";
            case "revoked" -> "Use 'proxy add' to admit it again.";
            default -> "";
          };
      case INVALID, VERSION_MISMATCH -> "";
    };
  }

  final void warn(List<String> warnings) {
    warnings.forEach(warning -> err().println("warning: " + warning));
  }

  /** Reads an option that can be repeated, and its opposite. Returns null if neither is given. */
  final @Nullable List<String> listOrNone(
      String option, List<String> values, String opposite, boolean none) {
    checkUsage(values.isEmpty() || !none, "Give either " + option + " or " + opposite);
    return values.isEmpty() && !none ? null : values;
  }

  /** Like {@link #listOrNone}, for one value. The opposite gives the empty text. */
  final @Nullable String textOrNone(
      String option, @Nullable String value, String opposite, boolean none) {
    checkUsage(value == null || !none, "Give either " + option + " or " + opposite);
    return none ? "" : value;
  }

  final InputStream standardInput() {
    return root().in;
  }

  final String readPassword() throws IOException {
    return PasswordInput.read(standardInput());
  }
}
