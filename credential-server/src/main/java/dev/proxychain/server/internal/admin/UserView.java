package dev.proxychain.server.internal.admin;

import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.internal.directory.Cidr;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.account.AllowedScheme;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.account.User;
import java.util.List;
import java.util.Set;

/**
 * An account without its secrets and numbers.
 *
 * @param accountId as proxies know it: see {@link AccountIds}
 * @param realm its real name
 * @param schemes none if it has no secret
 * @param callerId such as +15550100, or empty
 * @param contact empty unless it is known by its address
 * @param limits its own, without its realm's defaults
 * @param version changes with any of this and with the secret, but not with the numbers
 */
public record UserView(
    String accountId,
    String realm,
    String name,
    boolean enabled,
    Set<AllowedScheme> schemes,
    List<String> aliases,
    List<String> proxies,
    List<String> sources,
    String callerId,
    String contact,
    CallLimits limits,
    long version) {

  static UserView of(String realm, StoredAccount account) {
    return of(
        account.accountId(),
        realm,
        account.enabled(),
        account.schemes(),
        account.profile(),
        account.homeProxies(),
        account.revision());
  }

  static UserView of(String realm, User user, long version) {
    return of(
        user.accountId(),
        realm,
        user.enabled(),
        user.secrets().schemes(),
        user.profile(),
        user.homeProxies(),
        version);
  }

  private static UserView of(
      String id,
      String realm,
      boolean enabled,
      Set<AllowedScheme> schemes,
      Profile profile,
      List<String> proxies,
      long version) {
    return new UserView(
        id,
        realm,
        AccountIds.nameOf(id),
        enabled,
        schemes,
        profile.aliases(),
        proxies,
        profile.sources().stream().map(Cidr::text).toList(),
        profile.callerId() == NumberRange.NONE ? "" : NumberRange.format(profile.callerId()),
        profile.contact(),
        profile.limits(),
        version);
  }
}
