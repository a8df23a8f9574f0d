package dev.proxychain;

import dev.proxychain.internal.agent.ChainAgent;
import dev.proxychain.internal.agent.DigestAgent;
import dev.proxychain.internal.agent.DigestLogin;
import dev.proxychain.internal.agent.Version1Agent;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user agent's side of authentication, for one account. It knows no SIP stack: hand it to an
 * adapter, or call it from your own. Thread-safe; keep one for as long as the account is in use,
 * since it remembers the chains and nonces that let requests skip the challenge.
 *
 * <pre>{@code
 * // With a Proxychain network, which must prove itself first:
 * var alice = ClientAuthenticator.builder("alice", "example.com").password(password).build();
 * // With a carrier that speaks plain Digest:
 * var trunk = ClientAuthenticator.forAnyRealm("4711").password(password).build();
 * }</pre>
 *
 * <p>Digest does not prove the server, and whoever gets an answer can try to guess the password
 * from it. Use it with a long random password, and over TLS where you can.
 */
public final class ClientAuthenticator {
  // Shared, so that an account is cheap to make and to keep.
  private static final SecureRandom RANDOM = new SecureRandom();

  final String realm;
  final @Nullable ChainAgent chains;
  final @Nullable Version1Agent version1;
  final DigestAgent digest;
  final boolean preemptive;
  final Clock clock;
  final SecureRandom random;

  private ClientAuthenticator(
      Builder builder, @Nullable AccountKey key, @Nullable DigestLogin login) {
    Set<Scheme> schemes = builder.schemes;
    Clock expiryClock = builder.checksExpiry ? builder.clock : null;
    boolean allowsVersion1 =
        schemes.contains(Scheme.PROXYCHAIN_V1_MD5) || schemes.contains(Scheme.PROXYCHAIN_V1_SHA_1);
    this.realm = builder.realm;
    this.chains =
        key != null && schemes.contains(Scheme.PROXYCHAIN)
            ? new ChainAgent(key, builder.username, realm, expiryClock)
            : null;
    this.version1 =
        key != null && allowsVersion1 ? new Version1Agent(key, builder.username, schemes) : null;
    this.digest = new DigestAgent(login, builder.otherRealms, builder.preemptive, builder.random);
    this.preemptive = builder.preemptive;
    this.clock = builder.clock;
    this.random = builder.random;
  }

  private ClientAuthenticator(ClientAuthenticator account, DigestAgent agreed) {
    this.realm = account.realm;
    this.chains = null;
    this.version1 = null;
    this.digest = agreed;
    this.preemptive = true;
    this.clock = account.clock;
    this.random = account.random;
  }

  /** Returns a builder, which needs only a password, an HA1 or a key. */
  public static Builder builder(String username, String realm) {
    return new Builder(Realm.requireName(username, "user name"), Realm.requireName(realm, "realm"));
  }

  /**
   * Returns a builder for a Digest account whose realm arrives in the challenge, as with most
   * carriers. It needs only a password or an HA1.
   *
   * <p>The account answers only requests to its {@linkplain #begin own next hops}, but there it
   * answers every realm, also that of a callee whose challenge the carrier passes on. If you know
   * the realm, prefer {@link #builder} with {@code schemes(Scheme.DIGEST)}.
   */
  public static Builder forAnyRealm(String username) {
    return new Builder(Realm.requireName(username, "user name"), DigestLogin.ANY_REALM)
        .schemes(Scheme.DIGEST);
  }

  /** Returns the account's realm, or an empty string if it is {@linkplain #forAnyRealm for any}. */
  public String realm() {
    return realm;
  }

  /**
   * Starts a request whose next hop is the user's own proxy or registrar.
   *
   * @param nextHop any stable name for that server, such as its address
   */
  public ClientExchange begin(String nextHop) {
    return new ClientExchange(this, nextHop);
  }

  /**
   * Starts a request to any other next hop. It carries no Proxychain header, since whoever receives
   * one can try to guess the password from it.
   */
  public ClientExchange beginElsewhere() {
    return new ClientExchange(this, null);
  }

  /**
   * Returns this account for a next hop with which it has agreed on {@code digest} (RFC 3329). That
   * one answers only Digest, with the agreed algorithm and qop, and its credentials include
   * Security-Verify. The option tag {@code sec-agree} is yours to add.
   *
   * @param securityServer the value of Security-Server in the next hop's 494
   * @param challenges that response's Proxy-Authenticate and WWW-Authenticate headers
   * @throws IllegalArgumentException if those offer no usable Digest; abort the agreement then
   * @throws IllegalStateException if this account's schemes do not include Digest, or it is for any
   *     realm
   */
  public ClientAuthenticator withAgreedDigest(String securityServer, List<Header> challenges) {
    try {
      return new ClientAuthenticator(this, digest.agreed(securityServer, challenges));
    } catch (MalformedException e) {
      throw new IllegalArgumentException(e.problem(), e);
    }
  }

  /** The settings of a {@link ClientAuthenticator}. */
  public static final class Builder {
    private final String username;
    private final String realm;
    private final Map<String, DigestLogin> otherRealms = new HashMap<>();
    private @Nullable String password;
    private Ha1Set hashes = Ha1Set.EMPTY;
    private @Nullable AccountKey key;
    private Set<Scheme> schemes = Set.of(Scheme.PROXYCHAIN);
    private boolean preemptive = true;
    private boolean checksExpiry = true;
    private Clock clock = Clock.systemUTC();
    private SecureRandom random = RANDOM;

    private Builder(String username, String realm) {
      this.username = username;
      this.realm = realm;
    }

    /** Sets the account's password. */
    public Builder password(String password) {
      this.password = password;
      return this;
    }

    /**
     * Adds an HA1, in place of a password; call it once for each algorithm that you have. Only that
     * of MD5 serves Proxychain too. Guard it like the password, for which it stands in its realm.
     *
     * @param ha1 the hash of {@code username:realm:password}, in hex
     */
    public Builder ha1(DigestAlgorithm algorithm, String ha1) {
      DigestHash hash = DigestHash.of(algorithm);
      this.hashes = hashes.with(Ha1Kind.of(hash, false), hash.parseHa1(ha1));
      return this;
    }

    /** Sets the account's key, in place of a password. A key cannot answer Digest. */
    public Builder key(AccountKey key) {
      this.key = key;
      return this;
    }

    /**
     * Sets the schemes that may be used with the user's own realm; the default is Proxychain alone.
     * Allowing another lets an impostor ask for it, and so skip proving itself.
     */
    public Builder schemes(Scheme... schemes) {
      if (schemes.length == 0) {
        throw new IllegalArgumentException("With no scheme, no challenge could be answered");
      }
      this.schemes = Set.copyOf(Arrays.asList(schemes));
      return this;
    }

    /** Allows Digest with another realm, such as that of a server further along the path. */
    public Builder digestFor(String otherRealm, String username, String password) {
      if (otherRealm.equals(realm)) {
        throw new IllegalArgumentException("To use Digest with the own realm, add it to schemes()");
      }
      otherRealms.put(
          otherRealm,
          new DigestLogin(Realm.requireName(username, "user name"), otherRealm, password));
      return this;
    }

    /** Makes every request wait for a challenge, which costs a round trip each. */
    public Builder withoutPreemptiveAnswers() {
      this.preemptive = false;
      return this;
    }

    /**
     * Answers expired challenges too, on a device with no clock. Whoever has stolen a credential
     * from a proxy can then pose as the network until the account's key changes.
     */
    public Builder withoutExpiryCheck() {
      this.checksExpiry = false;
      return this;
    }

    /** Sets the clock, for tests. */
    public Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    /** Sets the source of nonces. */
    public Builder random(SecureRandom random) {
      this.random = random;
      return this;
    }

    /**
     * Returns the authenticator.
     *
     * @throws IllegalStateException if the settings are incomplete or contradict each other
     */
    public ClientAuthenticator build() {
      int secrets = (password == null ? 0 : 1) + (hashes.isEmpty() ? 0 : 1) + (key == null ? 0 : 1);
      if (secrets != 1) {
        throw new IllegalStateException("Set either a password or a key, or else an HA1");
      }
      boolean allowsDigest = schemes.contains(Scheme.DIGEST);
      if (key != null) {
        if (allowsDigest || realm.equals(DigestLogin.ANY_REALM)) {
          throw new IllegalStateException("Digest needs a password, not a key");
        }
        return new ClientAuthenticator(this, key, null);
      }
      var login = new DigestLogin(username, realm, password, hashes);
      boolean onlyDigest = allowsDigest && schemes.size() == 1;
      return new ClientAuthenticator(
          this, onlyDigest ? null : keyOf(login), allowsDigest ? login : null);
    }

    private AccountKey keyOf(DigestLogin login) {
      if (realm.equals(DigestLogin.ANY_REALM)) {
        throw new IllegalStateException("Proxychain needs the realm; use builder(username, realm)");
      }
      byte[] md5 = login.ha1(DigestHash.MD5);
      if (md5 == null) {
        throw new IllegalStateException(
            "Proxychain needs the HA1 of MD5; add it, or allow only Digest");
      }
      return AccountKey.derive(md5);
    }
  }
}
