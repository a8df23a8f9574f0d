package dev.proxychain;

import dev.proxychain.internal.credential.AccountSecrets;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A user's secret and addresses, as an {@link AccountStore} returns them. Immutable.
 *
 * <pre>{@code
 * Account.withHa1(DigestAlgorithm.MD5, row.ha1()).andHa1b(DigestAlgorithm.MD5, row.ha1b())
 * }</pre>
 *
 * <p>An HA1 logs in as well as its password does, so guard it as one. Every hash of an account
 * admits its user: when a password changes, replace or drop them all.
 */
public final class Account {
  // The password's hashes cover the user and the realm, which only the look-up knows.
  private final BiFunction<String, String, Ha1Set> ha1ByUserAndRealm;
  private final @Nullable AccountKey key;
  private final boolean allowsProxychain;
  private final boolean allowsDigest;
  private final List<String> aliases;

  private Account(
      BiFunction<String, String, Ha1Set> ha1ByUserAndRealm,
      @Nullable AccountKey key,
      boolean allowsProxychain,
      boolean allowsDigest,
      List<String> aliases) {
    this.ha1ByUserAndRealm = ha1ByUserAndRealm;
    this.key = key;
    this.allowsProxychain = allowsProxychain;
    this.allowsDigest = allowsDigest;
    this.aliases = aliases;
  }

  /** Returns an account that allows Proxychain, and Digest with every algorithm. */
  public static Account withPassword(String password) {
    if (password.isEmpty()) {
      throw new IllegalArgumentException("An empty password would admit anyone");
    }
    return new Account(
        (username, realm) -> Ha1Set.fromPassword(username, realm, password),
        null,
        true,
        true,
        List.of());
  }

  /**
   * Returns an account that allows Digest with one algorithm and, if that is MD5, Proxychain.
   *
   * @param ha1 the hash of {@code username:realm:password}, in hex
   */
  public static Account withHa1(DigestAlgorithm algorithm, String ha1) {
    DigestHash hash = DigestHash.of(algorithm);
    Ha1Set only = Ha1Set.EMPTY.with(Ha1Kind.of(hash, false), hash.parseHa1(ha1));
    return new Account((username, realm) -> only, null, true, true, List.of());
  }

  /** Returns an account that allows Proxychain only. */
  public static Account withKey(AccountKey key) {
    return new Account((username, realm) -> Ha1Set.EMPTY, key, true, true, List.of());
  }

  /**
   * Returns this account with an HA1 for another algorithm, or in place of the one that it has.
   *
   * @param ha1 the hash of {@code username:realm:password}, in hex
   */
  public Account andHa1(DigestAlgorithm algorithm, String ha1) {
    return and(Ha1Kind.of(DigestHash.of(algorithm), false), ha1);
  }

  /**
   * Returns this account with the HA1 for phones that log in as {@code username@realm}, which is
   * Kamailio's {@code ha1b}. An account with a password needs none.
   *
   * @param ha1b the hash of {@code username@realm:realm:password}, in hex
   */
  public Account andHa1b(DigestAlgorithm algorithm, String ha1b) {
    return and(Ha1Kind.of(DigestHash.of(algorithm), true), ha1b);
  }

  private Account and(Ha1Kind kind, String hex) {
    byte[] ha1 = kind.hash().parseHa1(hex);
    return new Account(
        ha1ByUserAndRealm.andThen(hashes -> hashes.with(kind, ha1)),
        key,
        allowsProxychain,
        allowsDigest,
        aliases);
  }

  /** Returns this account with only one scheme allowed. Both Proxychain versions count as one. */
  public Account allowingOnly(Scheme scheme) {
    boolean digest = scheme == Scheme.DIGEST;
    return new Account(
        ha1ByUserAndRealm, key, allowsProxychain && !digest, allowsDigest && digest, aliases);
  }

  /**
   * Returns this account with the addresses that it may use besides {@code sip:username@realm}.
   *
   * @param uris such as {@code sip:sales@example.com} or {@code tel:+15550100}
   */
  public Account withAliases(String... uris) {
    for (String uri : uris) {
      try {
        SipUri.parse(uri);
      } catch (MalformedException e) {
        throw new IllegalArgumentException("An alias is a URI such as tel:+15550100", e);
      }
    }
    return new Account(ha1ByUserAndRealm, key, allowsProxychain, allowsDigest, List.of(uris));
  }

  AccountSecrets secrets(String accountId, String realm) {
    Ha1Set ha1 = ha1ByUserAndRealm.apply(AccountIds.nameOf(accountId), realm);
    byte[] md5 = ha1.get(Ha1Kind.MD5);
    AccountKey usable = key != null || md5 == null ? key : AccountKey.derive(md5);
    return AccountSecrets.withRevisionFromContent(
        accountId, allowsProxychain ? usable : null, allowsDigest ? ha1 : Ha1Set.EMPTY, aliases);
  }

  @Override
  public String toString() {
    return "Account[<redacted>]";
  }
}
