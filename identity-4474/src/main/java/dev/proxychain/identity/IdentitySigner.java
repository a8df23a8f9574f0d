package dev.proxychain.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.identity.Caller.Standing;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.IdentityHeaders.SecondTry;
import dev.proxychain.identity.SigningResult.Unsigned;
import dev.proxychain.identity.internal.assertion.Draft;
import dev.proxychain.identity.internal.assertion.Passports;
import dev.proxychain.identity.internal.assertion.Rfc4474Headers;
import dev.proxychain.identity.internal.assertion.SipDate;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Emergencies;
import dev.proxychain.identity.internal.passport.Identifier;
import dev.proxychain.identity.internal.passport.Marks;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.table.FairShare;
import java.security.Provider;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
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
 * never complete exceptionally. An emergency call never gets a failure. Sign last: From, To, Date
 * and the body, and for RFC 4474 also Call-ID, CSeq and Contact, must not change afterwards.
 */
public final class IdentitySigner implements AutoCloseable {
  private static final Duration RFC_4474_DATE_WINDOW = Duration.ofMinutes(10);
  private static final Duration PASSPORT_DATE_WINDOW = Duration.ofSeconds(60);

  // Those who are not authenticated share one part of the pool, which may be seven eighths of it.
  private static final int SHARED_PARTY = FairShare.partyOf("");
  private static final int SHARED_WEIGHT = 7;
  private static final Unsigned NOT_OWN =
      new Unsigned("From is not an address of the authenticated user");
  private static final Unsigned NOT_COVERED =
      new Unsigned("The certificate does not cover the caller");

  private final Function<SigningKey, ActiveKey> loader;
  private final @Nullable Attestation attestation;
  private final @Nullable String originationId;
  private final boolean compact;
  private final boolean signsMediaKeys;
  private final boolean unsignedOnFailure;
  private final Emergencies emergencies;
  private final UnaryOperator<String> numberPlan;
  private final Clock clock;
  private final Workers workers;
  private volatile ActiveKey activeKey;
  private volatile @Nullable ActiveKey fallback;

  private IdentitySigner(Builder builder) {
    List<Provider> providers = builder.providers;
    boolean allowWeakKeys = builder.allowWeakKeys;
    this.loader = key -> new ActiveKey(key, providers, allowWeakKeys);
    this.activeKey = loader.apply(builder.key);
    this.fallback = builder.fallback == null ? null : loader.apply(builder.fallback);
    this.attestation = builder.attestation;
    this.originationId = builder.originationId;
    this.compact = builder.compact;
    this.signsMediaKeys = builder.signsMediaKeys;
    this.unsignedOnFailure = builder.unsignedOnFailure;
    this.emergencies = builder.emergencies;
    this.numberPlan = builder.numberPlan;
    this.clock = builder.clock;
    this.workers = new Workers("identity-signer", builder.executor);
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
    return new Signing(request, sender, null).start();
  }

  /**
   * The same as SHAKEN, with this call's own attestation. With B or C it also signs a number that
   * is not the user's; A is only ever given to one that is.
   */
  public CompletableFuture<SigningResult> sign(
      RequestView request, AuthenticatedUser sender, Origination origination) {
    return new Signing(request, sender, origination).start();
  }

  /**
   * Signs whatever caller the request names. This is only for a request whose sender has been
   * checked in another way, such as one from a trusted PBX. For SHAKEN its Attestation-Info can
   * lower the attestation, and its Origination-Id stands in for a random one.
   */
  public CompletableFuture<SigningResult> signWithoutAuthentication(RequestView request) {
    return new Signing(request, null, null).start();
  }

  /** The same as SHAKEN, with this call's own attestation. */
  public CompletableFuture<SigningResult> signWithoutAuthentication(
      RequestView request, Origination origination) {
    return new Signing(request, null, origination).start();
  }

  /**
   * Signs a {@code div} for a signed request that is about to get this Request-URI (RFC 8946). It
   * is {@link Unsigned} unless the request was last signed for its present Request-URI, and the new
   * one is another telephone number. The earlier signatures are not checked.
   */
  public CompletableFuture<SigningResult> signDiversion(RequestView request, String newRequestUri) {
    var signing = new Signing(request, null, null);
    return signing.guarded(() -> signing.retarget(newRequestUri));
  }

  /** Signs claims with no SIP message. {@link IdentityHeaders#identity} is the result. */
  public CompletableFuture<SigningResult> sign(Passport passport) {
    return failing(() -> signAlone(activeKey, passport.claims(numberPlan, now()), null));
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

  private long now() {
    return clock.millis() / 1000;
  }

  private interface Steps {
    CompletableFuture<SigningResult> start() throws MalformedException, Refusal;
  }

  private static CompletableFuture<SigningResult> failing(Steps steps) {
    try {
      return steps.start();
    } catch (MalformedException e) {
      return completedFuture(new IdentityFailure(Kind.MALFORMED, e.problem()));
    } catch (Refusal | RuntimeException e) {
      return completedFuture(Refusal.failureOf(e));
    }
  }

  /** Signs claims that need no other header beside them. */
  private CompletableFuture<SigningResult> signAlone(
      ActiveKey key, Claims claims, @Nullable AuthenticatedUser sender)
      throws MalformedException, Refusal {
    requirePassports(key);
    Identifier diverter = claims.divertedFrom();
    if (!key.speaksFor((diverter == null ? claims.caller() : diverter).party())) {
      return completedFuture(
          diverter == null
              ? NOT_COVERED
              : new Unsigned("The certificate does not cover the diverting party"));
    }
    SipDate.requireFresh(claims.issuedAt(), now(), PASSPORT_DATE_WINDOW);
    key.requireValid(claims.issuedAt(), now());
    return submit(key, key.draft(claims, false), sender, List.of(), List.of());
  }

  private static void requirePassports(ActiveKey key) throws Refusal {
    if (key.algorithm != IdentityAlgorithm.ES256) {
      throw new Refusal(Kind.UNAVAILABLE, "A PASSporT needs a key for ES256");
    }
  }

  private CompletableFuture<SigningResult> submit(
      ActiveKey key,
      Draft draft,
      @Nullable AuthenticatedUser sender,
      List<Header> repairs,
      List<SecondTry> secondTries) {
    return workers
        .<SigningResult>submitFor(
            sender == null
                ? SHARED_PARTY
                : FairShare.partyOf(Internals.get().accountOf(sender).accountId()),
            sender == null ? SHARED_WEIGHT : 1,
            () -> {
              List<Header> headers = new ArrayList<>(repairs);
              headers.addAll(draft.headersFor().apply(key.signatures.sign(draft.input())));
              return new IdentityHeaders(key.algorithm, headers, secondTries);
            })
        .exceptionally(Refusal::failureOf);
  }

  /** The signing of one request, with the key that was in use when it began. */
  private final class Signing {
    private final ActiveKey key = activeKey;
    private final RequestView request;
    private final @Nullable AuthenticatedUser sender;
    private final @Nullable Origination asked;

    Signing(RequestView request, @Nullable AuthenticatedUser sender, @Nullable Origination asked) {
      this.request = request;
      this.sender = sender;
      this.asked = asked;
    }

    CompletableFuture<SigningResult> start() {
      return guarded(this::sign);
    }

    CompletableFuture<SigningResult> guarded(Steps steps) {
      CompletableFuture<SigningResult> signing = failing(steps);
      // The request may be read only until this returns.
      boolean succeeded = signing.isDone() && !(signing.join() instanceof IdentityFailure);
      return succeeded || !(unsignedOnFailure || emergencies.include(request.requestUri()))
          ? signing
          : signing.thenApply(
              result ->
                  result instanceof IdentityFailure failure
                      ? new Unsigned("Signing failed with " + failure)
                      : result);
    }

    private CompletableFuture<SigningResult> sign() throws MalformedException, Refusal {
      if (request.method().equalsIgnoreCase("CANCEL")) {
        return completedFuture(new Unsigned("CANCEL is never signed"));
      }
      Attestation most = asked != null ? asked.attestation() : attestation;
      if (most != null) {
        requirePassports(key);
        return Passports.include(request, PassportType.SHAKEN) ? forwarded(most) : signShaken(most);
      }
      String from = RequestFields.from(request).uri();
      if (sender != null && !from.equals(sender.address().orElse(""))) {
        return completedFuture(NOT_OWN);
      }
      return key.algorithm == IdentityAlgorithm.ES256 ? signPlain(from) : signRfc4474(from);
    }

    private CompletableFuture<SigningResult> signRfc4474(String from)
        throws MalformedException, Refusal {
      String obstacle = obstacleToRfc4474(key, from);
      if (obstacle != null) {
        return completedFuture(new Unsigned(obstacle));
      }
      List<Header> repairs = new ArrayList<>(4);
      long date = prepare(RFC_4474_DATE_WINDOW, repairs);
      Draft draft = Rfc4474Headers.draft(request, from, date, key.algorithm, key.certificateUrl);
      return submit(key, draft, sender, repairs, fallbackFor(date, repairs));
    }

    private CompletableFuture<SigningResult> signPlain(String from)
        throws MalformedException, Refusal {
      Party shown = Party.of(from, numberPlan);
      Caller caller = Caller.of(shown, sender);
      if (!caller.party().equals(shown)) {
        return completedFuture(new Unsigned("Without its plus, the number may be another's"));
      }
      if (caller.standing() == Standing.AMBIGUOUS) {
        return completedFuture(
            new Unsigned("The canonical form of the user's name may be another's"));
      }
      if (!key.speaksFor(caller.party())) {
        return completedFuture(NOT_COVERED);
      }
      Party callee = Party.of(RequestFields.to(request).uri(), numberPlan);
      // A verifier rebuilds the compact form, and cannot know our emergency numbers.
      boolean shortCode =
          !compact && !callee.isNumber() && emergencies.include(request.requestUri());
      return signPassport(
          caller.party(), List.of((shortCode ? callee.asDialled() : callee).identifier()), null);
    }

    private CompletableFuture<SigningResult> signShaken(Attestation most)
        throws MalformedException, Refusal {
      Unsigned obstacle = sender == null ? NOT_COVERED : NOT_OWN;
      for (Party party : Caller.presentedIn(request, numberPlan)) {
        Caller caller = Caller.of(party, sender);
        Attestation level = caller.attestation(most, asked != null);
        if (level != null) {
          if (key.speaksFor(caller.party())) {
            return signPassport(caller.party(), callees(), origination(level));
          }
          obstacle = NOT_COVERED;
        }
      }
      return completedFuture(obstacle);
    }

    private Origination origination(Attestation level) {
      if (asked != null) {
        return new Origination(level, asked.id());
      }
      String id = originationId;
      if (sender == null) {
        level = Marks.attestationIn(request, level);
        id = id != null ? id : Marks.originationIdIn(request);
      }
      return id == null ? Origination.of(level) : new Origination(level, id);
    }

    /** Some verifiers look at To and some at the Request-URI, so both are named if they differ. */
    private List<Identifier> callees() throws MalformedException {
      String to = RequestFields.to(request).uri();
      Identifier callee = dialled(to).identifier();
      Identifier target =
          to.equals(request.requestUri()) ? callee : dialled(request.requestUri()).identifier();
      return target.isNumber() && !target.equals(callee)
          ? List.of(callee, target)
          : List.of(callee);
    }

    private Party dialled(String uri) throws MalformedException {
      return Party.of(uri, Caller.dialling(sender, numberPlan)).asDialled();
    }

    private CompletableFuture<SigningResult> signPassport(
        Party caller, List<Identifier> callees, @Nullable Origination origination)
        throws MalformedException, Refusal {
      List<Header> repairs = new ArrayList<>(4);
      long date = prepare(PASSPORT_DATE_WINDOW, repairs);
      byte[] body = signsMediaKeys ? request.body() : new byte[0];
      Claims claims = Claims.of(caller.identifier(), callees, date, body, origination);
      List<SecondTry> secondTries = fallbackFor(date, repairs);
      boolean shortened = compact && origination == null;
      if (shortened) {
        secondTries.add(
            new SecondTry(
                (status, reason) -> status == 438,
                later(key, key.draft(claims, false), date, sender, repairs)));
      }
      return submit(key, key.draft(claims, shortened), sender, repairs, secondTries);
    }

    /** The sender has sent a signed call on. A gateway cannot answer for where it goes. */
    private CompletableFuture<SigningResult> forwarded(Attestation most)
        throws MalformedException, Refusal {
      Party target = dialled(request.requestUri());
      for (Claims last : most == Attestation.C ? List.<Claims>of() : Passports.latest(request)) {
        if (target.isNumber() && last.callees().stream().noneMatch(target::mayBe)) {
          for (Identifier callee : last.callees()) {
            if (Caller.mayDivert(callee, sender)) {
              return divert(last, callee, target);
            }
          }
        }
      }
      return completedFuture(new Unsigned("The call has a SHAKEN header already"));
    }

    CompletableFuture<SigningResult> retarget(String newRequestUri)
        throws MalformedException, Refusal {
      Party present = Party.of(request.requestUri(), numberPlan);
      Party target = Party.of(newRequestUri, numberPlan);
      if (target.isNumber()
          && !present.mayBe(target.identifier())
          && key.algorithm == IdentityAlgorithm.ES256) {
        for (Claims last : Passports.latest(request)) {
          for (Identifier callee : last.callees()) {
            if (present.mayBe(callee) && last.callees().stream().noneMatch(target::mayBe)) {
              return divert(last, callee, target);
            }
          }
        }
      }
      return completedFuture(new Unsigned("No signed call goes to another number"));
    }

    /** It keeps the earlier {@code iat} while that is fresh (RFC 8946 section 3). */
    private CompletableFuture<SigningResult> divert(Claims last, Identifier from, Party target)
        throws MalformedException, Refusal {
      boolean fresh = Math.abs(now() - last.issuedAt()) < PASSPORT_DATE_WINDOW.toSeconds();
      long time = fresh ? last.issuedAt() : now();
      return signAlone(
          key, Claims.diversion(last.caller(), from, List.of(target.identifier()), time), sender);
    }

    private @Nullable String obstacleToRfc4474(ActiveKey signing, String from)
        throws MalformedException {
      return signing.speaksFor(Party.ofDomain(from))
          ? Rfc4474Headers.obstacle(request)
          : "The certificate does not cover the caller's domain";
    }

    /** Checks or adds Date, corrects Content-Length, and returns the date to sign. */
    private long prepare(Duration window, List<Header> repairs) throws MalformedException, Refusal {
      long now = now();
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

    /** RFC 4474 signs From, which need not be the caller that SHAKEN signed. */
    private List<SecondTry> fallbackFor(long date, List<Header> repairs) throws MalformedException {
      List<SecondTry> secondTries = new ArrayList<>(0);
      ActiveKey rsa = fallback;
      String from = RequestFields.from(request).uri();
      if (rsa != null
          && (sender == null || from.equals(sender.address().orElse("")))
          && obstacleToRfc4474(rsa, from) == null) {
        Draft draft = Rfc4474Headers.draft(request, from, date, rsa.algorithm, rsa.certificateUrl);
        secondTries.add(
            new SecondTry(
                Kind.ALGORITHM_UNSUPPORTED::isResponse, later(rsa, draft, date, sender, repairs)));
      }
      return secondTries;
    }
  }

  /** Holds nothing of the request, since a second try is kept for longer than that. */
  private Supplier<CompletableFuture<SigningResult>> later(
      ActiveKey key,
      Draft draft,
      long date,
      @Nullable AuthenticatedUser sender,
      List<Header> repairs) {
    return () ->
        failing(
            () -> {
              key.requireValid(date, now());
              return submit(key, draft, sender, repairs, List.of());
            });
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
    private @Nullable String originationId;
    private boolean signsMediaKeys = true;
    private boolean unsignedOnFailure;
    private Emergencies emergencies = Emergencies.STANDARD;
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
