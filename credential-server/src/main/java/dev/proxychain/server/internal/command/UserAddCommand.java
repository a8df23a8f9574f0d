package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.admin.UserFields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "add",
    description = "Add an account. With --source and no secret, it is known by its address.")
final class UserAddCommand extends HomeCommand implements Callable<Integer> {
  @Mixin private AccountOptions account;
  @Mixin private SecretOptions secret;
  @Mixin private TrunkOptions trunk;
  @Mixin private LimitOptions limits;

  @Option(
      names = "--alias",
      paramLabel = "URI",
      description = "Another address that it may use, such as tel:+15550100.")
  private List<String> aliases = new ArrayList<>();

  @Option(names = "--proxy", paramLabel = "ID", description = "A proxy that preloads it.")
  private List<String> proxies = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    checkUsage(
        !secret.isAbsent() || !trunk.sources.isEmpty(),
        "Give either --password-stdin or --generate-key, or --source for an account with no secret");
    UserFields fields =
        (secret.isAbsent() ? new UserFields() : secret.read(this))
            .aliases(aliases)
            .proxies(proxies)
            .sources(trunk.sources)
            .callerId(trunk.callerId)
            .contact(trunk.contact)
            .limits(limits.fields());
    account.run(
        this, (admin, realm, name) -> warn(admin.users().create(realm, name, fields).warnings()));
    secret.printKey(out());
    return 0;
  }
}
