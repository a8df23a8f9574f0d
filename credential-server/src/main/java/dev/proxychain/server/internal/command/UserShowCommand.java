package dev.proxychain.server.internal.command;

import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.LimitFields;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.admin.UserView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "show", description = "Print all about an account but its secret.")
final class UserShowCommand extends HomeCommand implements Callable<Integer> {
  @Mixin private AccountOptions account;

  @Option(names = "--json", description = "Print an object.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    account.run(this, this::show);
    return 0;
  }

  private void show(Admin admin, String realm, String name) {
    UserView user = admin.users().get(realm, name);
    List<String> numbers = new ArrayList<>();
    PageRequest.forEach(
        page -> admin.numbers().list(realm, name, page), range -> numbers.add(range.toString()));
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("username", user.name());
    fields.put("realm", user.realm());
    fields.put("enabled", user.enabled());
    fields.put("schemes", user.schemes().stream().map(String::valueOf).toList());
    fields.put("proxies", user.proxies());
    fields.put("aliases", user.aliases());
    fields.put("sources", user.sources());
    fields.put("callerId", user.callerId().isEmpty() ? null : user.callerId());
    fields.put("contact", user.contact().isEmpty() ? null : user.contact());
    fields.put("numbers", numbers);
    fields.put("maxCalls", LimitFields.shown(user.limits().maxCalls()));
    fields.put("callsPerMinute", LimitFields.shown(user.limits().callsPerMinute()));
    CallLimits inForce = user.limits().withDefaults(admin.realms().get(realm).settings().limits());
    fields.put("maxCallsInForce", LimitFields.shown(inForce.maxCalls()));
    fields.put("callsPerMinuteInForce", LimitFields.shown(inForce.callsPerMinute()));
    Listing.printOne(out(), json, fields);
    warn(admin.users().aliasWarnings(Map.of(user.accountId(), user.aliases())));
  }
}
