package dev.proxychain.identity;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.RequestView;
import dev.proxychain.identity.SigningResult.Unsigned;
import dev.proxychain.identity.internal.passport.EmergencyUris;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Workers;
import java.security.Provider;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The authentication service of RFC 4474 and RFC 8224: it signs requests for authenticated users.
 *
 * <pre>{@code
 * var key = SigningKey.of(ES256, privateKey, url).withCertificate(certificate);
 * var signer = IdentitySigner.builder(key).attestation(Attestation.A).build();
 * signer.sign(request, user).thenAccept(result -> ...);
 * }</pre>
 *
 * <p>It is thread-safe and never blocks. A request is read before the call returns, and results
 * never complete exceptionally. An emergency call never gets a failure. Sign last: From, To, Date
 * and the body, and for RFC 4474 also Call-ID, CSeq and Contact, must not change afterwards.
 */
public final class IdentitySigner implements AutoCloseable {
  private final Function<SigningKey, ActiveKey> loader;
  private final RequestSigning.Settings settings;
  private final SigningPool pool;
  private volatile ActiveKey activeKey;
  private volatile @Nullable ActiveKey fallback;

  private IdentitySigner(Builder builder) {
    List<Provider> providers = builder.providers;
    boolean allowWeakKeys = builder.allowWeakKeys;
    this.loader = key -> new ActiveKey(key, providers, allowWeakKeys);
    this.activeKey = loader.apply(builder.key);
    this.fallback = builder.fallback == null ? null : loader.apply(builder.fallback);
    this.settings =
        new RequestSigning.Settings(
            builder.attestation,
            builder.originationId,
            builder.compact,
            builder.signsMediaKeys,
            builder.unsignedOnFailure,
            builder.emergencies,
            builder.numberPlan);
    this.pool = new SigningPool(new Workers("identity-signer", builder.executor), builder.clock);
  }

  /** Starts a signer that uses this key. */
  public static Builder builder(SigningKey key) {
    return new Builder(key);
  }

  /**
   * Signs a request, if its From is the {@linkplain AuthenticatedUser#address user's address}.
   *
   * <p>SHAKEN prefers a number of the user's in P-Asserted-Identity, and gives at most B to a
   * caller id that the account does not own. A call that has a SHAKEN header already gets no second
   * one, but a {@code div} if it was for this user and now goes to another number.
   */
  public CompletableFuture<SigningResult> sign(RequestView request, AuthenticatedUser sender) {
    return signing(request, sender, null).start();
  }

  /**
   * The same as SHAKEN, with this call's own attestation. With B or C it also signs a number that
   * is not the user's; A is only ever given to one that is.
   */
  public CompletableFuture<SigningResult> sign(
      RequestView request, AuthenticatedUser sender, Origination origination) {
    return signing(request, sender, origination).start();
  }

  /**
   * Signs whatever caller the request names. This is only for a request whose sender has been
   * checked in another way, such as one from a trusted PBX. For SHAKEN its Attestation-Info can
   * lower the attestation, and its Origination-Id stands in for a random one.
   */
  public CompletableFuture<SigningResult> signWithoutAuthentication(RequestView request) {
    return signing(request, null, null).start();
  }

  /** The same as SHAKEN, with this call's own attestation. */
  public CompletableFuture<SigningResult> signWithoutAuthentication(
      RequestView request, Origination origination) {
    return signing(request, null, origination).start();
  }

  /**
   * Signs a {@code div} for a signed request that is about to get this Request-URI (RFC 8946). It
   * is {@link Unsigned} unless the request was last signed for its present Request-URI, and the new
   * one is another telephone number. The earlier signatures are not checked.
   */
  public CompletableFuture<SigningResult> signDiversion(RequestView request, String newRequestUri) {
    return signing(request, null, null).startDiversion(newRequestUri);
  }

  /** Signs claims with no SIP message. {@link IdentityHeaders#identity} is the result. */
  public CompletableFuture<SigningResult> sign(Passport passport) {
    return SigningPool.failing(
        () -> pool.signAlone(activeKey, passport.claims(settings.numberPlan(), pool.now()), null));
  }

  /**
   * Signs with this key from now on, as after a certificate's renewal.
   *
   * @throws IllegalArgumentException as {@link Builder#build} does, or for another algorithm. The
   *     old key then stays.
   */
  public void replaceKey(SigningKey key) {
    activeKey = successor(activeKey, key);
  }

  /** The same for the {@linkplain Builder#fallBackTo fallback key}, if there is one. */
  public void replaceFallbackKey(SigningKey key) {
    fallback = successor(fallback, key);
  }

  private ActiveKey successor(@Nullable ActiveKey old, SigningKey key) {
    if (old == null || old.algorithm != key.algorithm) {
      throw new IllegalArgumentException("A key can only replace one of the same algorithm");
    }
    return loader.apply(key);
  }

  private RequestSigning signing(
      RequestView request, @Nullable AuthenticatedUser sender, @Nullable Origination asked) {
    return new RequestSigning(settings, pool, activeKey, fallback, request, sender, asked);
  }

  /** Stops the signer's own threads, once the requests that it has accepted are signed. */
  @Override
  public void close() {
    pool.workers().close();
  }

  /**
   * The settings of a signer, from {@link IdentitySigner#builder}. Carriers need {@link
   * #attestation}; {@link #allowWeakKeys} is unsafe. It is not thread-safe.
   */
  public static final class Builder {
    private final SigningKey key;
    private @Nullable SigningKey fallback;
    private @Nullable Attestation attestation;
    private @Nullable String originationId;
    private boolean signsMediaKeys = true;
    private boolean unsignedOnFailure;
    private EmergencyUris emergencies = EmergencyUris.STANDARD;
    private boolean compact;
    private boolean allowWeakKeys;
    private UnaryOperator<String> numberPlan = UnaryOperator.identity();
    private List<Provider> providers = Signatures.defaultProviders();
    private Clock clock = Clock.systemUTC();
    private @Nullable Executor executor;

    private Builder(SigningKey key) {
      this.key = key;
    }

    /** Makes SHAKEN PASSporTs instead of plain ones, with at most this attestation. */
    public Builder attestation(Attestation attestation) {
      this.attestation = attestation;
      return this;
    }

    /** Sets SHAKEN's {@code origid}. By default each request gets a random one. */
    public Builder originationId(UUID id) {
      this.originationId = id.toString();
      return this;
    }

    /** Leaves out {@code mky}, for calls whose SDP fingerprints an SBC on the way will change. */
    public Builder withoutMediaKeys() {
      this.signsMediaKeys = false;
      return this;
    }

    /**
     * Has every request that cannot be signed go on {@link Unsigned}, as an emergency call does.
     */
    public Builder unsignedOnFailure() {
      this.unsignedOnFailure = true;
      return this;
    }

    /** Adds to the emergency numbers, which are 911, 112 and {@code urn:service:sos}. */
    public Builder emergencyNumbers(Collection<String> numbers) {
      this.emergencies = emergencies.and(numbers);
      return this;
    }

    /** Sends only the signature of a plain PASSporT; the verifier rebuilds the rest. */
    public Builder compactForm() {
      this.compact = true;
      return this;
    }

    /**
     * Allows {@linkplain IdentityHeaders#signAgainAfter one more try} with this rsa-sha1 key. The
     * response that asks for it is not authenticated, so anyone on the path can force SHA-1.
     */
    public Builder fallBackTo(SigningKey rsaSha1) {
      if (rsaSha1.algorithm != IdentityAlgorithm.RSA_SHA1 || key.algorithm == rsaSha1.algorithm) {
        throw new IllegalArgumentException(
            "The fallback key must be for rsa-sha1, and the first key for another algorithm");
      }
      this.fallback = rsaSha1;
      return this;
    }

    /** Allows RSA from 1024 bits and curves from 160 bits, which are too weak for real use. */
    public Builder allowWeakKeys() {
      this.allowWeakKeys = true;
      return this;
    }

    /** Sets how the digits of a number with no plus sign become E.164. By default they stay. */
    public Builder numberPlan(UnaryOperator<String> toE164) {
      this.numberPlan = toE164;
      return this;
    }

    /** Signs with the first of these that takes the key. The default is Bouncy Castle. */
    public Builder providers(Provider... inOrderOfPreference) {
      this.providers = List.of(inOrderOfPreference);
      return this;
    }

    /** Signs there instead of on a thread per core with a queue of 1,024. It should be bounded. */
    public Builder executor(Executor executor) {
      this.executor = executor;
      return this;
    }

    /** Sets the clock, for tests. */
    public Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    /**
     * Builds the signer.
     *
     * @throws IllegalArgumentException if a key is weak, or fits neither its algorithm, its
     *     certificate nor any provider, or if settings conflict
     */
    public IdentitySigner build() {
      if ((attestation != null || compact) && key.algorithm != IdentityAlgorithm.ES256) {
        throw new IllegalArgumentException("Attestation and the compact form need ES256");
      }
      if (compact && !signsMediaKeys) {
        throw new IllegalArgumentException(
            "A verifier rebuilds the compact form with mky. Drop one of the two");
      }
      if (attestation != null && compact) {
        throw new IllegalArgumentException(
            "SHAKEN has no compact form (RFC 8224 section 9). Drop one of the two");
      }
      return new IdentitySigner(this);
    }
  }
}
