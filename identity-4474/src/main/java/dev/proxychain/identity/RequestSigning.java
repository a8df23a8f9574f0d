package dev.proxychain.identity;

import static dev.proxychain.identity.SigningPool.NOT_COVERED;
import static dev.proxychain.identity.SigningPool.PASSPORT_DATE_WINDOW;
import static dev.proxychain.identity.SigningPool.failing;
import static dev.proxychain.identity.SigningPool.requirePassports;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.identity.Caller.Ownership;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.IdentityHeaders.SecondTry;
import dev.proxychain.identity.SigningPool.Steps;
import dev.proxychain.identity.SigningResult.Unsigned;
import dev.proxychain.identity.internal.assertion.Draft;
import dev.proxychain.identity.internal.assertion.Passports;
import dev.proxychain.identity.internal.assertion.Rfc4474Headers;
import dev.proxychain.identity.internal.assertion.SipDate;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.EmergencyUris;
import dev.proxychain.identity.internal.passport.Identifier;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.identity.internal.passport.VerdictHeaders;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.RequestFields;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The signing of one request, with the keys that were in use when it began. */
final class RequestSigning {
  /** What {@link IdentitySigner.Builder} says about the claims, and about failures. */
  record Settings(
      @Nullable Attestation attestation,
      @Nullable String originationId,
      boolean compact,
      boolean signsMediaKeys,
      boolean unsignedOnFailure,
      EmergencyUris emergencies,
      UnaryOperator<String> numberPlan) {}

  private static final Duration RFC_4474_DATE_WINDOW = Duration.ofMinutes(10);
  private static final Unsigned NOT_OWN =
      new Unsigned("From is not an address of the authenticated user");

  private final Settings settings;
  private final SigningPool pool;
  private final ActiveKey key;
  private final @Nullable ActiveKey fallback;
  private final RequestView request;
  private final @Nullable AuthenticatedUser sender;
  private final @Nullable Origination asked;

  RequestSigning(
      Settings settings,
      SigningPool pool,
      ActiveKey key,
      @Nullable ActiveKey fallback,
      RequestView request,
      @Nullable AuthenticatedUser sender,
      @Nullable Origination asked) {
    this.settings = settings;
    this.pool = pool;
    this.key = key;
    this.fallback = fallback;
    this.request = request;
    this.sender = sender;
    this.asked = asked;
  }

  CompletableFuture<SigningResult> start() {
    return guarded(this::sign);
  }

  CompletableFuture<SigningResult> startDiversion(String newRequestUri) {
    return guarded(() -> retarget(newRequestUri));
  }

  private CompletableFuture<SigningResult> guarded(Steps steps) {
    CompletableFuture<SigningResult> signing = failing(steps);
    // The request may be read only until this returns.
    boolean succeeded = signing.isDone() && !(signing.join() instanceof IdentityFailure);
    return succeeded
            || !(settings.unsignedOnFailure()
                || settings.emergencies().include(request.requestUri()))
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
    Attestation most = asked != null ? asked.attestation() : settings.attestation();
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
    return pool.submit(key, draft, sender, repairs, fallbackFor(date, repairs));
  }

  private CompletableFuture<SigningResult> signPlain(String from)
      throws MalformedException, Refusal {
    Party shown = Party.of(from, settings.numberPlan());
    Caller caller = Caller.of(shown, sender);
    if (!caller.party().equals(shown)) {
      return completedFuture(new Unsigned("Without its plus, the number may be another's"));
    }
    if (caller.ownership() == Ownership.AMBIGUOUS) {
      return completedFuture(
          new Unsigned("The canonical form of the user's name may be another's"));
    }
    if (!key.speaksFor(caller.party())) {
      return completedFuture(NOT_COVERED);
    }
    Party callee = Party.of(RequestFields.to(request).uri(), settings.numberPlan());
    // A verifier rebuilds the compact form, and cannot know our emergency numbers.
    boolean shortCode =
        !settings.compact()
            && !callee.isNumber()
            && settings.emergencies().include(request.requestUri());
    return signPassport(
        caller.party(), List.of((shortCode ? callee.asDialled() : callee).identifier()), null);
  }

  private CompletableFuture<SigningResult> signShaken(Attestation most)
      throws MalformedException, Refusal {
    Unsigned obstacle = sender == null ? NOT_COVERED : NOT_OWN;
    for (Party party : Caller.presentedIn(request, settings.numberPlan())) {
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
    String id = settings.originationId();
    if (sender == null) {
      level = VerdictHeaders.attestationIn(request, level);
      id = id != null ? id : VerdictHeaders.originationIdIn(request);
    }
    return id == null ? Origination.of(level) : new Origination(level, id);
  }

  /** Some verifiers look at To and some at the Request-URI, so both are named if they differ. */
  private List<Identifier> callees() throws MalformedException {
    String to = RequestFields.to(request).uri();
    Identifier callee = dialled(to).identifier();
    Identifier target =
        to.equals(request.requestUri()) ? callee : dialled(request.requestUri()).identifier();
    return target.isNumber() && !target.equals(callee) ? List.of(callee, target) : List.of(callee);
  }

  private Party dialled(String uri) throws MalformedException {
    return Party.of(uri, Caller.dialling(sender, settings.numberPlan())).asDialled();
  }

  private CompletableFuture<SigningResult> signPassport(
      Party caller, List<Identifier> callees, @Nullable Origination origination)
      throws MalformedException, Refusal {
    List<Header> repairs = new ArrayList<>(4);
    long date = prepare(PASSPORT_DATE_WINDOW, repairs);
    byte[] body = settings.signsMediaKeys() ? request.body() : new byte[0];
    Claims claims = Claims.of(caller.identifier(), callees, date, body, origination);
    List<SecondTry> secondTries = fallbackFor(date, repairs);
    boolean shortened = settings.compact() && origination == null;
    if (shortened) {
      secondTries.add(
          new SecondTry(
              (status, reason) -> status == 438,
              pool.later(key, key.draft(claims, false), date, sender, repairs)));
    }
    return pool.submit(key, key.draft(claims, shortened), sender, repairs, secondTries);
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

  private CompletableFuture<SigningResult> retarget(String newRequestUri)
      throws MalformedException, Refusal {
    Party present = Party.of(request.requestUri(), settings.numberPlan());
    Party target = Party.of(newRequestUri, settings.numberPlan());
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
    boolean fresh = Math.abs(pool.now() - last.issuedAt()) < PASSPORT_DATE_WINDOW.toSeconds();
    long time = fresh ? last.issuedAt() : pool.now();
    return pool.signAlone(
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
    long now = pool.now();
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
              Kind.ALGORITHM_UNSUPPORTED::isResponse,
              pool.later(rsa, draft, date, sender, repairs)));
    }
    return secondTries;
  }
}
