package dev.proxychain;

import dev.proxychain.internal.agent.ChainAgent;
import dev.proxychain.internal.agent.DigestAgreement;
import dev.proxychain.internal.agent.DigestLogin;
import dev.proxychain.internal.agent.DigestSession;
import dev.proxychain.internal.agent.Version1Agent;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.table.RecentMap;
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
 * adapter, or call it from your own. Thread-safe; keep one for as long as the user agent runs,
 * since it remembers the chains that let requests skip the challenge.
 *
 * <pre>{@code
 * var alice = ClientAuthenticator.builder("alice", "example.com").password(password).build();
 * }</pre>
 */
public final class ClientAuthenticator {
  private static final int MAX_DIGEST_SESSIONS = 16;

  final String realm;
  final @Nullable ChainAgent chains;
  final @Nullable Version1Agent version1;
  final Map<String, DigestLogin> digestLogins;
  final RecentMap<String, DigestSession> digestSessions = new RecentMap<>(MAX_DIGEST_SESSIONS);
  final @Nullable DigestAgreement agreement;
  final boolean preemptive;
  final Clock clock;
  final SecureRandom random;

  private ClientAuthenticator(Builder builder, AccountKey key, Map<String, DigestLogin> logins) {
    Set<Scheme> schemes = builder.schemes;
    Clock expiryClock = builder.checksExpiry ? builder.clock : null;
    this.realm = builder.realm;
    this.chains =
        schemes.contains(Scheme.PROXYCHAIN)
            ? new ChainAgent(key, builder.username, realm, expiryClock)
            : null;
    this.version1 =
        schemes.contains(Scheme.PROXYCHAIN_V1_MD5) || schemes.contains(Scheme.PROXYCHAIN_V1_SHA_1)
            ? new Version1Agent(key, builder.username, schemes)
            : null;
    this.digestLogins = Map.copyOf(logins);
    this.preemptive = builder.preemptive;
    this.clock = builder.clock;
    this.random = builder.random;
    this.agreement = null;
  }

  private ClientAuthenticator(ClientAuthenticator account, DigestAgreement agreement) {
    this.realm = account.realm;
    this.chains = null;
    this.version1 = null;
    this.digestLogins = account.digestLogins;
    this.preemptive = true;
    this.clock = account.clock;
    this.random = account.random;
    this.agreement = agreement;
  }

  /** Returns a builder, which needs only a password or a key. */
  public static Builder builder(String username, String realm) {
    return new Builder(Realm.requireName(username, "user name"), Realm.requireName(realm, "realm"));
  }

  /** Returns the account's realm. */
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
   * @throws IllegalStateException if this account's schemes do not include Digest
   */
  public ClientAuthenticator withAgreedDigest(String securityServer, List<Header> challenges) {
    DigestLogin login = digestLogins.get(realm);
    if (login == null) {
      throw new IllegalStateException("Add Digest to schemes() first");
    }
    try {
      String clientNonce = Bytes16.random(random).toHex();
      return new ClientAuthenticator(
          this, new DigestAgreement(securityServer, challenges, login, clientNonce));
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
    private @Nullable AccountKey key;
    private Set<Scheme> schemes = Set.of(Scheme.PROXYCHAIN);
    private boolean preemptive = true;
    private boolean checksExpiry = true;
    private Clock clock = Clock.systemUTC();
    private SecureRandom random = new SecureRandom();

    private Builder(String username, String realm) {
      this.username = username;
      this.realm = realm;
    }

    /** Sets the account's password. */
    public Builder password(String password) {
      this.password = password;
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
      Map<String, DigestLogin> logins = new HashMap<>(otherRealms);
      if (password != null && key == null) {
        if (schemes.contains(Scheme.DIGEST)) {
          logins.put(realm, new DigestLogin(username, realm, password));
        }
        return new ClientAuthenticator(
            this, AccountKey.fromPassword(username, realm, password), logins);
      }
      if (key == null || password != null) {
        throw new IllegalStateException("Set either a password or a key");
      }
      if (schemes.contains(Scheme.DIGEST)) {
        throw new IllegalStateException("Digest needs a password, not a key");
      }
      return new ClientAuthenticator(this, key, logins);
    }
  }
}
