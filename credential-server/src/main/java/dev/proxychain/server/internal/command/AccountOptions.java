package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.UserFields;
import java.io.IOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The account that a command is about. */
final class AccountOptions {
  /** Something done with an account. */
  interface Work {
    void accept(Admin admin, String realm, String name) throws IOException;
  }

  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "Case-sensitive, and without the realm.")
  private String name;

  @Mixin private RealmOption realm;

  void run(HomeCommand command, Work work) throws IOException {
    command.withHome(home -> work.accept(HomeCommand.adminOf(home), realm.in(home), name));
  }

  void patch(HomeCommand command, UserFields fields) throws IOException {
    run(
        command,
        (admin, in, who) -> command.warn(admin.users().patch(in, who, fields, null).warnings()));
  }
}
