package dev.proxychain.server.internal.api;

import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.UserAdmin;
import dev.proxychain.server.internal.admin.UserView;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Problem;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.proxy.Proxies;
import dev.proxychain.server.internal.proxy.ProxyRecord;
import dev.proxychain.server.internal.serve.CredentialServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Queries the proxies that serve the account named in a request's path. */
final class AccountQueries {
  private final Call call;
  private final UserAdmin users;
  private final UserView user;
  private final Proxies proxies;
  private final CredentialServer server;

  /** Refuses an account that does not exist, or that the token does not see. */
  AccountQueries(Call call, Admin admin, Proxies proxies, CredentialServer server) {
    this.call = call;
    this.users = admin.users();
    this.user = users.get(call.path("realm"), call.path("name"));
    this.proxies = proxies;
    this.server = server;
  }

  /** Reads the parameter that picks one thing. An empty one must not pass for all of them. */
  static @Nullable String choice(Call call, String name) {
    String text = call.query(name).orElse(null);
    if (text != null && (text.isEmpty() || Syntax.hasControlCharacter(text))) {
      throw Problem.invalid(name, "Give it as the list has it, or leave it out to end them all.");
    }
    return text;
  }

  /** Audits the request before any proxy acts on it. */
  AccountQueries audited(String action, String detail) {
    users.audit(user, action, detail);
    return this;
  }

  /** Ends the account's epoch, which also reaches the proxies that are away. */
  AccountQueries unregistered() {
    users.endRegistrations(user.realm(), user.name());
    return this;
  }

  /** The question is made from the account's id. */
  CompletableFuture<Reply> ask(
      Function<String, Question> question, Function<AccountAnswers, Reply> reply) {
    List<String> expected =
        proxies.list().stream()
            .filter(proxy -> !proxy.revoked() && proxies.scopeOf(proxy).hasRealm(user.realm()))
            .map(ProxyRecord::name)
            .toList();
    boolean isOperators = call.token().realm() == null;
    // Not on the event loop that read the last answer, since a reply can be megabytes long.
    return server
        .ask(question.apply(user.accountId()))
        .thenApplyAsync(survey -> reply.apply(new AccountAnswers(survey, expected, isOperators)));
  }
}
