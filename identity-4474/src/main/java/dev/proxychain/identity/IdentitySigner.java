package dev.proxychain.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.IdentityHeaders.SecondTry;
import dev.proxychain.identity.SigningResult.Unsigned;
import dev.proxychain.identity.internal.assertion.Draft;
import dev.proxychain.identity.internal.assertion.PassportHeader;
import dev.proxychain.identity.internal.assertion.Rfc4474Headers;
import dev.proxychain.identity.internal.assertion.SipDate;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.Shaken;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.RequestFields;
import java.security.Provider;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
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
 * never complete exceptionally. Sign last: From, To, Date and the body, and for RFC 4474 also
 * Call-ID, CSeq and Contact, must not change afterwards.
 */
public final class IdentitySigner implements AutoCloseable {
  private static final Duration RFC_4474_DATE_WINDOW = Duration.ofMinutes(10);
  private static final Duration PASSPORT_DATE_WINDOW = Duration.ofSeconds(60);

  private final ActiveKey key;
  private final @Nullable ActiveKey fallback;
  private final PassportHeader passportHeader;
  private final @Nullable Attestation attestation;
  private final Supplier<UUID> originationIds;
  private final boolean compact;
  private final UnaryOperator<String> numberPlan;
  private final Clock clock;
  private final Workers workers;

  private IdentitySigner(Builder builder) {
    this.key = new ActiveKey(builder.key, builder.providers, builder.allowWeakKeys);
    this.fallback =
        builder.fallback == null
            ? null
            : new ActiveKey(builder.fallback, builder.providers, builder.allowWeakKeys);
    this.attestation = builder.attestation;
    this.passportHeader = new PassportHeader(key.certificateUrl, attestation != null);
    this.originationIds = builder.originationIds;
    this.compact = builder.compact;
    this.numberPlan = builder.numberPlan;
    this.clock = builder.clock;
    this.workers = new Workers("identity-signer", builder.executor);
  }

  /** Starts a signer that uses this key. */
  public static Builder builder(SigningKey key) {
    return new Builder(key);
  }

  /** Signs a request, if its From is the {@linkplain AuthenticatedUser#address user's address}. */
  public CompletableFuture<SigningResult> sign(RequestView request, AuthenticatedUser sender) {
    return signFor(request, sender);
  }

  /**
   * Signs whatever From says. This is only for a request whose sender has been checked in another
   * way, such as one from a trusted PBX.
   */
  public CompletableFuture<SigningResult> signWithoutAuthentication(RequestView request) {
    return signFor(request, null);
  }

  private CompletableFuture<SigningResult> signFor(
      RequestView request, @Nullable AuthenticatedUser sender) {
    try {
      if (request.method().equalsIgnoreCase("CANCEL")) {
        return completedFuture(new Unsigned("CANCEL is never signed"));
      }
      String from = RequestFields.from(request).uri();
      if (sender != null && !from.equals(sender.address().orElse(""))) {
        return completedFuture(new Unsigned("From is not an address of the authenticated user"));
      }
      if (key.algorithm != IdentityAlgorithm.ES256) {
        return signRfc4474(request, Party.ofDomain(from));
      }
      Party caller = Party.of(from, numberPlan);
      if (sender != null && caller.isNumber() && Internals.get().showsAmbiguousNumber(sender)) {
        return completedFuture(new Unsigned("Without its plus, the number may be another's"));
      }
      return sender != null && caller.respells(sender.username())
          ? completedFuture(new Unsigned("The canonical form of the user's name may be another's"))
          : signPassport(request, caller);
    } catch (MalformedException e) {
      return completedFuture(new IdentityFailure(Kind.MALFORMED, e.problem()));
    } catch (Refusal | RuntimeException e) {
      return completedFuture(Refusal.failureOf(e));
    }
  }

  private CompletableFuture<SigningResult> signRfc4474(RequestView request, Party caller)
      throws MalformedException, Refusal {
    String obstacle = obstacleToRfc4474(key, request, caller);
    if (obstacle != null) {
      return completedFuture(new Unsigned(obstacle));
    }
    List<Header> repairs = new ArrayList<>(4);
    long date = prepare(request, RFC_4474_DATE_WINDOW, repairs);
    Draft draft =
        Rfc4474Headers.draft(request, caller.address(), date, key.algorithm, key.certificateUrl);
    return submit(key, draft, repairs, fallbackFor(request, caller.address(), date, repairs));
  }

  private CompletableFuture<SigningResult> signPassport(RequestView request, Party caller)
      throws MalformedException, Refusal {
    if (!key.speaksFor(caller)) {
      return completedFuture(new Unsigned("The certificate does not cover the caller"));
    }
    List<Header> repairs = new ArrayList<>(4);
    long date = prepare(request, PASSPORT_DATE_WINDOW, repairs);
    Party callee = Party.of(RequestFields.to(request).uri(), numberPlan);
    Shaken shaken =
        attestation == null ? null : new Shaken(attestation, originationIds.get().toString());
    Claims claims = Claims.of(caller, callee, date, request.body(), shaken);
    List<SecondTry> secondTries = fallbackFor(request, caller.address(), date, repairs);
    if (compact) {
      secondTries.add(
          new SecondTry(
              (status, reason) -> status == 438,
              () -> submit(key, passportHeader.draft(claims, false), repairs, List.of())));
    }
    return submit(key, passportHeader.draft(claims, compact), repairs, secondTries);
  }

  private static @Nullable String obstacleToRfc4474(
      ActiveKey signing, RequestView request, Party caller) throws MalformedException {
    return signing.speaksFor(caller)
        ? Rfc4474Headers.obstacle(request)
        : "The certificate does not cover the caller's domain";
  }

  /** Checks or adds Date, corrects Content-Length, and returns the date to sign. */
  private long prepare(RequestView request, Duration window, List<Header> repairs)
      throws MalformedException, Refusal {
    long now = clock.millis() / 1000;
    String given = RequestFields.optional(request, "Date");
    long date = given == null ? now : SipDate.parse(given);
    SipDate.requireFresh(date, now, window);
    key.requireValid(date, now);
    if (given == null) {
      repairs.add(new Header("Date", SipDate.format(date)));
    }
    String length = Integer.toString(request.body().length);
    if (!length.equals(RequestFields.optional(request, "Content-Length"))) {
      repairs.add(new Header("Content-Length", length));
    }
    return date;
  }

  private List<SecondTry> fallbackFor(
      RequestView request, String from, long date, List<Header> repairs) throws MalformedException {
    List<SecondTry> secondTries = new ArrayList<>(0);
    ActiveKey rsa = fallback;
    if (rsa != null && obstacleToRfc4474(rsa, request, Party.ofDomain(from)) == null) {
      Draft draft = Rfc4474Headers.draft(request, from, date, rsa.algorithm, rsa.certificateUrl);
      secondTries.add(
          new SecondTry(
              Kind.ALGORITHM_UNSUPPORTED::isResponse,
              () -> signFallback(rsa, draft, date, repairs)));
    }
    return secondTries;
  }

  private CompletableFuture<SigningResult> signFallback(
      ActiveKey rsa, Draft draft, long date, List<Header> repairs) {
    try {
      rsa.requireValid(date, clock.millis() / 1000);
      return submit(rsa, draft, repairs, List.of());
    } catch (Refusal e) {
      return completedFuture(Refusal.failureOf(e));
    }
  }

  private CompletableFuture<SigningResult> submit(
      ActiveKey signing, Draft draft, List<Header> repairs, List<SecondTry> secondTries) {
    return workers
        .<SigningResult>submit(
            () -> {
              List<Header> headers = new ArrayList<>(repairs);
              headers.addAll(draft.headersFor().apply(signing.signatures.sign(draft.input())));
              return new IdentityHeaders(signing.algorithm, headers, secondTries);
            })
        .exceptionally(Refusal::failureOf);
  }

  /** Stops the signer's own threads, once the requests that it has accepted are signed. */
  @Override
  public void close() {
    workers.close();
  }

  /** The settings of a signer. */
  public static final class Builder {
    private final SigningKey key;
    private @Nullable SigningKey fallback;
    private @Nullable Attestation attestation;
    private Supplier<UUID> originationIds = UUID::randomUUID;
    private boolean compact;
    private boolean allowWeakKeys;
    private UnaryOperator<String> numberPlan = UnaryOperator.identity();
    private List<Provider> providers = Signatures.defaultProviders();
    private Clock clock = Clock.systemUTC();
    private @Nullable Executor executor;

    private Builder(SigningKey key) {
      this.key = key;
    }

    /** Makes SHAKEN PASSporTs with this attestation, instead of plain ones. */
    public Builder attestation(Attestation attestation) {
      this.attestation = attestation;
      return this;
    }

    /** Sets SHAKEN's {@code origid}. By default each request gets a random one. */
    public Builder originationId(UUID id) {
      this.originationIds = () -> id;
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
      if (attestation != null && compact) {
        throw new IllegalArgumentException(
            "SHAKEN has no compact form (RFC 8224 section 9). Drop one of the two");
      }
      return new IdentitySigner(this);
    }
  }
}
