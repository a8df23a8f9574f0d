package dev.proxychain.server.internal.account;

import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.server.internal.change.Refusal;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * An account as an operator defines it. Creating one checks all that needs no database, and throws
 * a {@link Refusal}.
 *
 * @param realm as in its id, so {@link AccountIds#DEFAULT_REALM} for the default one
 * @param secrets {@link Secrets#NONE} if it is known by its address
 * @param homeProxies those that preload it
 */
public record User(
    String name,
    String realm,
    Secrets secrets,
    Profile profile,
    List<String> homeProxies,
    boolean enabled) {
  public static final int MAX_ALIASES = 100;
  public static final int MAX_ALIAS_LENGTH = 255;
  public static final int MAX_HOME_PROXIES = 16;

  private static final String ALIAS_RULE =
      "An alias is a URI of up to "
          + MAX_ALIAS_LENGTH
          + " characters, such as tel:+15550100 or sip:sales@example.com";

  public User {
    requireName(name, realm);
    if (profile.aliases().size() > 1) {
      profile = withAliases(profile, profile.aliases().stream().distinct().toList());
    }
    if (profile.aliases().size() > MAX_ALIASES) {
      throw Refusal.invalid("aliases", "An account has at most " + MAX_ALIASES + " aliases.");
    }
    profile.aliases().forEach(User::requireAlias);
    homeProxies =
        List.copyOf(homeProxies.size() > 1 ? new LinkedHashSet<>(homeProxies) : homeProxies);
    if (homeProxies.size() > MAX_HOME_PROXIES) {
      throw Refusal.invalid(
          "proxies", "An account has at most " + MAX_HOME_PROXIES + " home proxies.");
    }
    Sources.check(profile, secrets);
  }

  /** Returns an enabled account of the default realm, with nothing but its secrets. */
  public static User of(String name, Secrets secrets) {
    return new User(name, AccountIds.DEFAULT_REALM, secrets, Profile.PLAIN, List.of(), true);
  }

  /** Refuses a name that no account of the realm can have. */
  public static void requireName(String name, String realm) {
    Refusal.parsing("name", () -> Realm.requireName(name, "user name"));
    if (!name.equals(name.strip())) {
      throw Refusal.invalid("name", "A user name cannot start or end with a space.");
    }
    if (!AccountIds.fits(AccountIds.of(name, realm))) {
      throw Refusal.invalid(
          "name",
          "A user name in %s has at most %d characters, since it shares a limit with its realm's."
              .formatted(realm, AuthHeader.MAX_NAME_LENGTH - 1 - realm.length()));
    }
  }

  private static void requireAlias(String alias) {
    if (alias.length() > MAX_ALIAS_LENGTH || alias.chars().anyMatch(c -> c <= ' ' || c > '~')) {
      throw Refusal.invalid("aliases", ALIAS_RULE + ".");
    }
    try {
      SipUri.parse(alias);
    } catch (MalformedException e) {
      throw Refusal.invalid("aliases", ALIAS_RULE + ", not " + alias + ".");
    }
  }

  public String accountId() {
    return AccountIds.of(name, realm);
  }

  public List<String> aliases() {
    return profile.aliases();
  }

  public User withAliases(List<String> aliases) {
    return new User(name, realm, secrets, withAliases(profile, aliases), homeProxies, enabled);
  }

  private static Profile withAliases(Profile profile, List<String> aliases) {
    return new Profile(
        aliases, profile.sources(), profile.callerId(), profile.contact(), profile.limits());
  }

  public User withHomeProxies(List<String> homeProxies) {
    return new User(name, realm, secrets, profile, homeProxies, enabled);
  }
}
