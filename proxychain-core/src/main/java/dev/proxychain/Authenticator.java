package dev.proxychain;

import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.CredentialSupply;
import dev.proxychain.internal.credential.Demand;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Nonces;
import dev.proxychain.internal.directory.DialPlan;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.table.FairShare;
import dev.proxychain.internal.table.Heap;
import dev.proxychain.internal.table.Retransmissions;
import dev.proxychain.internal.verify.Claims;
import dev.proxychain.internal.verify.DigestChallenger;
import dev.proxychain.internal.verify.Throttle;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a request is from one of a realm's users. It knows no SIP stack: hand it to an
 * adapter, or call it from your own. Thread-safe; make one per server.
 *
 * <pre>{@code
 * var authenticator = Authenticator.builder().credentials(client).build();
 * }</pre>
 *
 * <p>It decides who sent a request, and never where it may go: a server that forwards whatever is
 * accepted lets any one stolen password call anywhere.
 */
public final class Authenticator {
  /** The places for requests that wait for a fetch. A large request takes several. */
  static final int MAX_WAITING = 10_000;

  static final long BYTES_PER_PLACE = Heap.part(4) / MAX_WAITING;

  static {
    Internals.install(new ProxyInternals());
  }

  /** What this server is to its user agents, which decides between 401 and 407 and nothing else. */
  public enum Role {
    /** Always challenges with 407. */
    PROXY,
    /** Challenges REGISTER with 401, and the rest with 407. */
    PROXY_AND_REGISTRAR,
    /** A registrar or other UAS, which always challenges with 401. */
    ENDPOINT
  }

  final Claims claims;
  final CredentialSupply source;
  final CredentialCache cache;
  final Role role;
  final AddressPolicy addressPolicy;
  final @Nullable RealmChooser realmChooser;
  final Throttle throttle;
  final Retransmissions retransmissions;
  final FairShare waitingRoom = new FairShare();
  final AuthenticationListener listener;
  final Clock clock;
  private final @Nullable Set<String> methods;

  private Authenticator(Builder builder, CredentialSupply source) {
    var realms = new Realms(source.realm(), builder.domains, source.directory(), builder.dialPlan);
    // An application that adds a realm to its own source has said that it knows of realms.
    if (builder.allRealms || source instanceof InProcessCredentials) {
      realms = realms.servingAll();
    }
    boolean chain = builder.schemes.contains(Scheme.PROXYCHAIN);
    Version1Hash version1 = builder.version1();
    List<DigestHash> hashes = builder.digestHashes();
    DigestChallenger digest =
        hashes.isEmpty()
            ? null
            : new DigestChallenger(
                hashes, builder.digestQops, new Nonces(Nonces.DEFAULT_CAPACITY, builder.random));
    this.claims = new Claims(realms, source.proxyName(), chain, version1, digest);
    this.source = source;
    this.cache = source.cache();
    this.role = builder.role;
    this.addressPolicy = builder.addressPolicy;
    this.realmChooser = builder.realmChooser;
    this.throttle = new Throttle(builder.failureBurst, builder.failureInterval);
    this.retransmissions = new Retransmissions(Retransmissions.DEFAULT_CAPACITY, builder.random);
    this.listener = builder.listener;
    this.clock = builder.clock;
    this.methods = builder.methods;
    cache.require(new Demand(chain, version1, Set.copyOf(hashes)));
  }

  /** Returns a builder, which needs only {@link Builder#credentials}. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the realm whose users this authenticates or, if there are several, the default one. */
  public String realm() {
    return source.realm();
  }

  /**
   * Returns whether requests of this method are to be authenticated. ACK and CANCEL cannot be
   * challenged (RFC 3261 section 22.1), and REGISTER always is.
   */
  public boolean covers(String method) {
    if (method.equals("ACK") || method.equals("CANCEL")) {
      return false;
    }
    // In any case, so that "invite" cannot slip past to a server that takes it for INVITE.
    return methods == null
        || method.equalsIgnoreCase("REGISTER")
        || methods.contains(method)
        || methods.stream().anyMatch(method::equalsIgnoreCase);
  }

  /**
   * Checks a request of a method that this {@linkplain #covers covers}. It never blocks.
   *
   * <p>The result is complete on return unless a credential must be fetched. The check then goes on
   * through {@code executor}, and the request must stay unchanged until it ends. The result never
   * completes exceptionally: an error is {@link Verdict.Unavailable}.
   */
  public CompletableFuture<Verdict> authenticate(
      RequestView request, Arrival arrival, Executor executor) {
    return Decision.start(this, request, arrival, executor);
  }

  /**
   * Returns whether this value of Authorization or Proxy-Authorization is for a realm of ours.
   * Remove those, and only those, before forwarding a request.
   */
  public boolean isOwnCredentials(String headerValue) {
    return claims.isOurs(headerValue);
  }

  /** The settings of an {@link Authenticator}. */
  public static final class Builder {
    private @Nullable CredentialSupply source;
    private Set<Scheme> schemes = Set.of(Scheme.PROXYCHAIN, Scheme.DIGEST);
    private @Nullable List<DigestAlgorithm> digestAlgorithms;
    private List<DigestQop> digestQops = List.of(DigestQop.AUTH);
    private final List<String> domains = new ArrayList<>();
    private @Nullable Set<String> methods;
    private Role role = Role.PROXY_AND_REGISTRAR;
    private AddressPolicy addressPolicy = AddressPolicy.strict();
    private boolean allRealms;
    private @Nullable RealmChooser realmChooser;
    private int failureBurst = Throttle.DEFAULT_BURST;
    private Duration failureInterval = Throttle.DEFAULT_INTERVAL;
    private AuthenticationListener listener = new AuthenticationListener() {};
    private Clock clock = Clock.systemUTC();
    private SecureRandom random = new SecureRandom();
    @Nullable DialPlan dialPlan;

    private Builder() {}

    /** Sets where credentials come from, and with that the realm. */
    public Builder credentials(CredentialSource source) {
      if (!(source instanceof CredentialSupply supply)) {
        throw new IllegalArgumentException(
            "Use a CredentialClient, or CredentialSource.inProcess for accounts of your own");
      }
      this.source = supply;
      return this;
    }

    /** Sets the schemes accepted. The default is Proxychain and Digest. */
    public Builder schemes(Scheme... schemes) {
      Set<Scheme> chosen = Set.copyOf(Arrays.asList(schemes));
      if (chosen.isEmpty()) {
        throw new IllegalArgumentException("With no scheme, nobody could be authenticated");
      }
      if (chosen.contains(Scheme.PROXYCHAIN_V1_MD5)
          && chosen.contains(Scheme.PROXYCHAIN_V1_SHA_1)) {
        throw new IllegalArgumentException("Version 1 cannot negotiate its hash; choose one");
      }
      this.schemes = chosen;
      return this;
    }

    /**
     * Sets the Digest algorithms offered, most preferred first. The default is MD5 alone: migrated
     * accounts have no other hash, and many phones read only the first challenge.
     */
    public Builder digestAlgorithms(DigestAlgorithm... algorithms) {
      if (algorithms.length == 0) {
        throw new IllegalArgumentException("Name an algorithm, or leave Digest out of schemes()");
      }
      this.digestAlgorithms = Arrays.stream(algorithms).distinct().toList();
      return this;
    }

    /**
     * Sets the qop values offered; the default is {@code auth}. An answer with another qop or none
     * is accepted too, unless {@code auth-int} alone is offered. Replays are refused either way.
     */
    public Builder digestQop(DigestQop... offered) {
      this.digestQops = Arrays.stream(offered).distinct().toList();
      return this;
    }

    /**
     * Adds hosts that count as the realm in addresses. Phones often put the server's own name or IP
     * address in From.
     */
    public Builder domains(Collection<String> hosts) {
      hosts.forEach(host -> domains.add(Realm.requireName(host, "domain")));
      return this;
    }

    /** Sets which addresses a user may use besides the account's own. By default none. */
    public Builder addressPolicy(AddressPolicy policy) {
      this.addressPolicy = policy;
      return this;
    }

    /**
     * Serves every realm of a credential server, and not only its default one. Those of {@link
     * InProcessCredentials} are always served. A name is then no longer enough to know a user by:
     * keep {@link AuthenticatedUser#realm} with it.
     *
     * <p>A request is checked in the first realm that one of these names: the host of its From (To,
     * in a REGISTER), its credentials, the number in its From, P-Preferred-Identity, its
     * Request-URI and its To. Failing all, it is checked in the default realm.
     */
    public Builder allRealms() {
      this.allRealms = true;
      return this;
    }

    /** Serves {@linkplain #allRealms() every realm}, and asks the chooser first which is meant. */
    public Builder allRealms(RealmChooser chooser) {
      this.realmChooser = chooser;
      return allRealms();
    }

    /** Limits authentication to these methods and REGISTER. By default it covers all. */
    public Builder onlyMethods(Collection<String> methods) {
      if (methods.stream()
          .anyMatch(m -> m.equalsIgnoreCase("ACK") || m.equalsIgnoreCase("CANCEL"))) {
        throw new IllegalArgumentException(
            "ACK and CANCEL cannot be challenged (RFC 3261 section 22.1); leave them out");
      }
      this.methods = Set.copyOf(methods);
      return this;
    }

    /** Sets the role. The default is {@link Role#PROXY_AND_REGISTRAR}. */
    public Builder role(Role role) {
      this.role = role;
      return this;
    }

    /**
     * Sets how fast one source may fail to log in to one account: {@code burst} times at once, then
     * once per {@code interval}. The default is 10, then one per 10 s.
     */
    public Builder failedLoginLimit(int burst, Duration interval) {
      if (burst < 1 || interval.toMillis() < 1 || interval.toDays() > 0) {
        throw new IllegalArgumentException(
            "The burst is at least 1, and the interval from 1 ms to less than a day");
      }
      this.failureBurst = burst;
      this.failureInterval = interval;
      return this;
    }

    /** Sets who hears of verdicts and failed logins. By default nobody does. */
    public Builder listener(AuthenticationListener listener) {
      this.listener = listener;
      return this;
    }

    /** Sets the clock, for tests. */
    public Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    /** Sets the source of this server's nonce keys. */
    public Builder random(SecureRandom random) {
      this.random = random;
      return this;
    }

    /**
     * Returns the authenticator.
     *
     * @throws IllegalStateException if the settings are incomplete or contradict each other
     */
    public Authenticator build() {
      if (source == null) {
        throw new IllegalStateException("Call credentials() with a source of credentials first");
      }
      if (digestAlgorithms != null && !schemes.contains(Scheme.DIGEST)) {
        throw new IllegalStateException("Digest algorithms are set, but Digest is not a scheme");
      }
      return new Authenticator(this, source);
    }

    private @Nullable Version1Hash version1() {
      return Arrays.stream(Version1Hash.values())
          .filter(hash -> schemes.contains(hash.scheme()))
          .findAny()
          .orElse(null);
    }

    private List<DigestHash> digestHashes() {
      if (!schemes.contains(Scheme.DIGEST)) {
        return List.of();
      }
      return digestAlgorithms == null
          ? List.of(DigestHash.MD5)
          : digestAlgorithms.stream().map(DigestHash::of).toList();
    }
  }
}
