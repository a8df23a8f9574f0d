package dev.proxychain.server.internal.account;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An account as an operator defines it. Creating one checks the name and the aliases.
 *
 * @param homeProxy the proxy that preloads it, if any
 */
public record User(
    String name,
    Secrets secrets,
    List<String> aliases,
    @Nullable String homeProxy,
    boolean enabled) {
  public static final int MAX_ALIASES = 100;
  public static final int MAX_ALIAS_LENGTH = 255;

  private static final String ALIAS_RULE =
      "An alias is a URI of up to "
          + MAX_ALIAS_LENGTH
          + " characters, such as tel:+15550100 or sip:sales@example.com";

  public User {
    Realm.requireName(name, "user name");
    if (!name.equals(name.strip())) {
      throw new IllegalArgumentException("A user name cannot start or end with a space");
    }
    aliases = aliases.isEmpty() ? List.of() : List.copyOf(new LinkedHashSet<>(aliases));
    if (aliases.size() > MAX_ALIASES) {
      throw new IllegalArgumentException("An account has at most " + MAX_ALIASES + " aliases");
    }
    aliases.forEach(User::requireAlias);
  }

  /** Returns an enabled account with no alias and no home proxy. */
  public static User of(String name, Secrets secrets) {
    return new User(name, secrets, List.of(), null, true);
  }

  private static void requireAlias(String alias) {

    if (alias.length() > MAX_ALIAS_LENGTH || alias.chars().anyMatch(c -> c <= ' ' || c > '~')) {
      throw new IllegalArgumentException(ALIAS_RULE);
    }
    try {
      SipUri.parse(alias);
    } catch (MalformedException e) {
      throw new IllegalArgumentException(ALIAS_RULE + ", not " + alias, e);
    }
  }

  public User withSecrets(Secrets secrets) {
    return new User(name, secrets, aliases, homeProxy, enabled);
  }

  public User withAliases(List<String> aliases) {
    return new User(name, secrets, aliases, homeProxy, enabled);
  }

  public User withHomeProxy(@Nullable String homeProxy) {
    return new User(name, secrets, aliases, homeProxy, enabled);
  }

  public User withEnabled(boolean enabled) {
    return new User(name, secrets, aliases, homeProxy, enabled);
  }
}
