package dev.proxychain.server.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.proxychain.AccountKey;
import dev.proxychain.internal.directory.Cidr;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.server.internal.account.AllowedScheme;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.account.Sources;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.proxy.Proxies;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an account that a request names. Each setter has the name that a {@link Refusal}
 * gives its field, and takes null for "not named". They are checked when they are used.
 */
public final class UserFields {
  public static final int MAX_PASSWORD_LENGTH = 4096;

  private @Nullable String password;
  private @Nullable AccountKey key;
  private boolean noSecret;
  private @Nullable Set<AllowedScheme> schemes;
  private @Nullable Boolean enabled;
  private @Nullable List<String> aliases;
  private @Nullable List<String> proxies;
  private @Nullable List<String> sources;
  private @Nullable String callerId;
  private @Nullable String contact;
  private LimitFields limits = LimitFields.NONE;

  public UserFields password(@Nullable String password) {
    this.password = password;
    return this;
  }

  /** Sets a key in place of a password. It allows Proxychain only. */
  public UserFields key(@Nullable AccountKey key) {
    this.key = key;
    return this;
  }

  /** Sets the schemes. Without a password they can only become fewer. */
  public UserFields schemes(@Nullable Set<AllowedScheme> schemes) {
    this.schemes = schemes;
    return this;
  }

  public UserFields enabled(@Nullable Boolean enabled) {
    this.enabled = enabled;
    return this;
  }

  public UserFields aliases(@Nullable List<String> aliases) {
    this.aliases = aliases;
    return this;
  }

  /** Sets the home proxies. */
  public UserFields proxies(@Nullable List<String> proxies) {
    this.proxies = proxies;
    return this;
  }

  /** Sets the networks that it may send from; none for anywhere. */
  public UserFields sources(@Nullable List<String> sources) {
    this.sources = sources;
    return this;
  }

  /** Sets a number, or with the empty text none. */
  public UserFields callerId(@Nullable String callerId) {
    this.callerId = callerId;
    return this;
  }

  /** Sets where an account with no secret is reached, or with the empty text the default. */
  public UserFields contact(@Nullable String contact) {
    this.contact = contact;
    return this;
  }

  public UserFields limits(LimitFields limits) {
    this.limits = limits;
    return this;
  }

  /** Takes the secret away, so that the account is known by its sources. */
  public UserFields noSecret() {
    this.noSecret = true;
    return this;
  }

  /**
   * Returns the account with these fields, and the defaults of all others. But a secret cannot be
   * read and sent back, so it stays unless one is named.
   */
  User replace(String name, String realmId, String realmName, Secrets stored) {
    Secrets secrets = secrets(name, realmName, stored, EnumSet.allOf(AllowedScheme.class));
    return new User(
        name,
        realmId,
        secrets,
        profile(Profile.PLAIN, secrets),
        proxiesOr(List.of()),
        requireNonNullElse(enabled, true));
  }

  /** Returns the account with these fields changed, and no other. */
  User amend(User user, String realmName) {
    Secrets stored = user.secrets();
    Secrets secrets =
        secrets(
            user.name(),
            realmName,
            stored,
            stored.isNone() ? EnumSet.allOf(AllowedScheme.class) : stored.schemes());
    return new User(
        user.name(),
        user.realm(),
        secrets,
        profile(user.profile(), secrets),
        proxiesOr(user.homeProxies()),
        requireNonNullElse(enabled, user.enabled()));
  }

  private Secrets secrets(
      String name, String realm, Secrets stored, Set<AllowedScheme> ofPassword) {
    if ((password != null && key != null) || (noSecret && (password != null || key != null))) {
      throw Refusal.invalid(
          "password", "Give a password, a key or no secret, but only one of them.");
    }
    Secrets secrets = noSecret ? Secrets.NONE : stored;
    Set<AllowedScheme> allowed = schemes;
    if (password != null) {
      secrets = fromPassword(name, realm, password);
      allowed = requireNonNullElse(schemes, ofPassword);
    } else if (key != null) {
      secrets = Secrets.fromKey(key);
    }
    return allowed == null || allowed.equals(secrets.schemes())
        ? secrets
        : narrowed(secrets, allowed);
  }

  private static Secrets fromPassword(String name, String realm, String password) {
    if (password.length() > MAX_PASSWORD_LENGTH || !UTF_8.newEncoder().canEncode(password)) {
      throw Refusal.invalid(
          "password",
          "A password is up to " + MAX_PASSWORD_LENGTH + " characters of valid Unicode.");
    }
    return Refusal.parsing("password", () -> Secrets.fromPassword(name, realm, password));
  }

  private static Secrets narrowed(Secrets secrets, Set<AllowedScheme> allowed) {
    if (!secrets.schemes().containsAll(allowed)) {
      throw Refusal.invalid(
          "schemes", "Allowing another scheme needs the password. Give that too.");
    }
    return Refusal.parsing("schemes", () -> secrets.allowingOnly(allowed));
  }

  private List<String> proxiesOr(List<String> stored) {
    if (proxies == null) {
      return stored;
    }
    if (!proxies.stream().allMatch(Proxies::isName)) {
      throw Refusal.invalid("proxies", Proxies.NAME_RULE);
    }
    return proxies;
  }

  private Profile profile(Profile stored, Secrets secrets) {
    List<Cidr> networks = sources == null ? stored.sources() : Sources.parse(sources);
    return new Profile(
        requireNonNullElse(aliases, stored.aliases()),
        networks,
        callerId == null ? stored.callerId() : parseCallerId(callerId),
        contactOf(stored, networks, secrets),
        limits.applyTo(stored.limits()));
  }

  private static long parseCallerId(String text) {
    long number = NumberRange.numberIn(text);
    if (number == NumberRange.NONE && !text.isEmpty()) {
      throw Refusal.invalid("callerId", "A caller id is + and up to 15 digits, such as +15550100.");
    }
    return number;
  }

  private String contactOf(Profile stored, List<Cidr> networks, Secrets secrets) {
    if (contact != null && !contact.isEmpty()) {
      return Sources.parseContact(contact);
    }
    if (!secrets.isNone()) {
      return "";
    }
    // A contact that was only the default follows the sources once they leave it behind.
    boolean stays =
        contact == null
            && !stored.contact().isEmpty()
            && (Sources.containContact(networks, stored.contact())
                || !stored.contact().equals(Sources.defaultContact(stored.sources())));
    return stays ? stored.contact() : Sources.defaultContact(networks);
  }
}
