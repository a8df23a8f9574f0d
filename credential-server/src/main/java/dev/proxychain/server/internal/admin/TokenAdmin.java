package dev.proxychain.server.internal.admin;

import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.token.AdminToken;
import dev.proxychain.server.internal.token.TokenStore;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tokens of the HTTP API. */
public final class TokenAdmin {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

  private final Context context;
  private final TokenStore tokens;

  TokenAdmin(Context context) {
    this.context = context;
    this.tokens = context.home().tokens();
  }

  /**
   * Adds a token and returns its secret, which is not kept.
   *
   * @param realm null for the whole deployment
   */
  public String add(String name, @Nullable String realm, boolean readOnly) {
    requireName(name);
    return context.edit(
        edit -> {
          String realmName = realm == null ? null : keep(edit, realm);
          if (tokens.lock(edit, name).isPresent()) {
            throw Refusal.conflict(
                "token", "The token " + name + " exists. Revoke it, or choose another name.");
          }
          var token = new AdminToken(name, realmName, readOnly, context.home().clock().instant());
          audit(edit, "token add", token);
          return tokens.insert(edit, token);
        });
  }

  // A token that outlived its realm would open the next one of that name.
  private String keep(Edit edit, String realm) {
    String name = context.realm(edit.sql(), realm);
    if (!context.home().realms().keep(edit, name)) {
      throw Context.noRealm(name);
    }
    return name;
  }

  /** Deletes the token. No server starts on a request with it after this returns. */
  public void revoke(String name) {
    requireName(name);
    context.change(
        edit -> {
          AdminToken token =
              tokens
                  .lock(edit, name)
                  .orElseThrow(() -> Refusal.notFound("token", "There is no token " + name + "."));
          tokens.delete(edit, name);
          audit(edit, "token revoke", token);
        });
  }

  /** Lists them by name. A search looks in names, and minds the case. */
  public Page<AdminToken> list(PageRequest request) {
    return request.page(
        tokens.search(request.search(), request.cursor(), request.rows()),
        AdminToken::name,
        token -> token);
  }

  // A secret is too long for a name, so one that is given by mistake is never quoted.
  private static void requireName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Refusal.invalid(
          "token",
          "A token's name has up to 64 letters, digits, dots, dashes and underscores, such as billing.");
    }
  }

  private static void audit(Edit edit, String action, AdminToken token) {
    String realm = token.realm();
    if (realm != null) {
      edit.auditIn(realm);
    }
    edit.audit(
        action,
        token.name()
            + (realm == null ? "" : " realm=" + realm)
            + (token.readOnly() ? " read-only" : ""));
  }
}
