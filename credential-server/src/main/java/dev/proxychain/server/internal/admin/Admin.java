package dev.proxychain.server.internal.admin;

import dev.proxychain.server.internal.home.Home;

/**
 * Reads and changes a deployment for one actor. Thread-safe and cheap to create; every method of
 * its parts blocks, and a change is on disk when it returns.
 *
 * <p>Realms are named by their real names, in any case. What is refused throws a {@link Refusal},
 * whatever the text in it, and a database that fails a {@link DatabaseFailure}.
 */
public final class Admin {
  private final Context context;

  public Admin(Home home, Actor actor) {
    this.context = new Context(home, actor);
  }

  public RealmAdmin realms() {
    return new RealmAdmin(context);
  }

  public UserAdmin users() {
    return new UserAdmin(context);
  }

  public NumberAdmin numbers() {
    return new NumberAdmin(context);
  }

  public ProxyAdmin proxies() {
    return new ProxyAdmin(context);
  }

  public TokenAdmin tokens() {
    return new TokenAdmin(context);
  }

  public AuditAdmin audit() {
    return new AuditAdmin(context);
  }
}
