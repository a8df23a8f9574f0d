package dev.proxychain.server.internal.api;

import dev.proxychain.AccountKey;
import dev.proxychain.server.internal.account.AllowedScheme;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.internal.admin.UserView;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.JsonBody;
import dev.proxychain.server.internal.http.Problem;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a PUT or a PATCH asks of an account. */
final class UserBody {
  private static final Set<String> MEMBERS =
      Set.of(
          "realm",
          "name",
          "password",
          "generateKey",
          "noSecret",
          "schemes",
          "enabled",
          "aliases",
          "proxies",
          "sources",
          "callerId",
          "contact",
          LimitMembers.MAX_CALLS,
          LimitMembers.CALLS_PER_MINUTE);

  private final Call call;
  private final JsonBody body;
  private @Nullable AccountKey key;

  UserBody(Call call) {
    this.call = call;
    this.body = call.body(MEMBERS);
    body.requireIfPresent("realm", call.path("realm")::equalsIgnoreCase);
    body.requireIfPresent("name", call.path("name")::equals);
    if (Stream.of(body.has("password"), wantsKey(), wantsNoSecret()).filter(given -> given).count()
        > 1) {
      throw Problem.invalid("password", "Give only one of password, generateKey and noSecret.");
    }
  }

  boolean wantsKey() {
    return body.flag("generateKey").orElse(false);
  }

  private boolean wantsNoSecret() {
    return body.flag("noSecret").orElse(false);
  }

  /** Returns the key that the last fields had, if they had one. */
  Optional<AccountKey> generatedKey() {
    return Optional.ofNullable(key);
  }

  /**
   * Returns the fields to store, once the token and the preconditions allow them.
   *
   * @param stored null if there is no such account yet
   * @param replaces true for a PUT
   */
  UserFields fieldsFor(@Nullable UserView stored, boolean replaces) {
    call.preconditions().check(stored == null ? null : stored.version());
    boolean hadSecret = stored != null && !stored.schemes().isEmpty();
    // A PUT that is repeated must not replace the key that the first one gave out.
    key = wantsKey() && !(replaces && hadSecret) ? AccountKey.generate() : null;
    boolean hasSecret = body.has("password") || key != null || (hadSecret && !wantsNoSecret());
    if (stored == null && !hasSecret && !body.has("sources")) {
      throw Problem.invalid("password", "A new account needs a password, generateKey or sources.");
    }
    UserFields fields = named().key(key);
    String realm = call.token().realm();
    if (realm != null) {
      var rules = new RealmTokenRules(realm, body, stored);
      rules.checkName(call.path("name"));
      rules.keepOperatorsFields(fields, replaces, hasSecret);
    }
    return wantsNoSecret() ? fields.noSecret() : fields;
  }

  private UserFields named() {
    return new UserFields()
        .password(body.text("password").orElse(null))
        .schemes(body.texts("schemes").map(UserBody::schemesOf).orElse(null))
        .enabled(body.flag("enabled").orElse(null))
        .aliases(body.texts("aliases").orElse(null))
        .proxies(body.texts("proxies").orElse(null))
        .sources(body.texts("sources").orElse(null))
        .callerId(body.textOrNull("callerId").orElse(null))
        .contact(body.textOrNull("contact").orElse(null))
        .limits(LimitMembers.read(body));
  }

  private static Set<AllowedScheme> schemesOf(List<String> names) {
    Set<AllowedScheme> schemes = EnumSet.allOf(AllowedScheme.class);
    schemes.removeIf(scheme -> !names.contains(scheme.toString()));
    if (schemes.size() != Set.copyOf(names).size()) {
      throw Problem.invalid("schemes", "Give pc, digest or both.");
    }
    return schemes;
  }
}
