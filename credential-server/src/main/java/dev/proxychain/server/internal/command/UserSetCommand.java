package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.admin.LimitFields;
import dev.proxychain.server.internal.admin.UserFields;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "set",
    description =
        "Change an account's sources, caller id, contact or limits. What is not named stays.")
final class UserSetCommand extends HomeCommand implements Callable<Integer> {
  @Mixin private AccountOptions account;
  @Mixin private TrunkOptions trunk;
  @Mixin private LimitOptions limits;

  @Option(names = "--no-source", description = "Let it send from anywhere.")
  private boolean noSource;

  @Option(names = "--no-caller-id", description = "Refuse a number that it does not own.")
  private boolean noCallerId;

  @Option(names = "--no-contact", description = "Reach it on port 5060 of its first source.")
  private boolean noContact;

  @Option(names = "--no-secret", description = "Delete its secret, and know it by its sources.")
  private boolean noSecret;

  @Override
  public Integer call() throws IOException {
    List<String> sources = listOrNone("--source", trunk.sources, "--no-source", noSource);
    String callerId = textOrNone("--caller-id", trunk.callerId, "--no-caller-id", noCallerId);
    String contact = textOrNone("--contact", trunk.contact, "--no-contact", noContact);
    checkUsage(
        sources != null
            || callerId != null
            || contact != null
            || noSecret
            || !limits.fields().equals(LimitFields.NONE),
        "Name something to change, such as --source CIDR or --max-calls N");
    var fields =
        new UserFields()
            .sources(sources)
            .callerId(callerId)
            .contact(contact)
            .limits(limits.fields());
    account.patch(this, noSecret ? fields.noSecret() : fields);
    return 0;
  }
}
