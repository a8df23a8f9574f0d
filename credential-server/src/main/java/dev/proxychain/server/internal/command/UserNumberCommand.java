package dev.proxychain.server.internal.command;

import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.admin.UserView;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "number", description = "Change and list the numbers that an account owns.")
final class UserNumberCommand extends HomeCommand {
  @Command(description = "Give an account numbers that no other owns: all, or none.")
  void add(@Mixin NumberOptions numbers) throws IOException {
    List<String> ranges = numbers.read(this);
    numbers.account.run(this, (admin, realm, name) -> admin.numbers().add(realm, name, ranges));
  }

  @Command(description = "Take numbers away from an account, also from within a range.")
  void remove(@Mixin NumberOptions numbers) throws IOException {
    List<String> ranges = numbers.read(this);
    numbers.account.run(this, (admin, realm, name) -> admin.numbers().remove(realm, name, ranges));
  }

  @Command(description = "List an account's numbers and ranges, ascending.")
  void list(
      @Mixin AccountOptions account,
      @Option(names = "--json", description = "Print an array of objects.") boolean json)
      throws IOException {
    account.run(
        this,
        (admin, realm, name) -> {
          UserView owner = admin.users().get(realm, name);
          var listing = new Listing(out(), json, "first", "last");
          PageRequest.forEach(
              page -> admin.numbers().list(owner.realm(), owner.name(), page),
              range ->
                  listing.row(NumberRange.format(range.first()), NumberRange.format(range.last())));
          listing.end();
        });
  }
}
