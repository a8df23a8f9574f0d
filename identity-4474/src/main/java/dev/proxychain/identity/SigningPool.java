package dev.proxychain.identity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.IdentityHeaders.SecondTry;
import dev.proxychain.identity.SigningResult.Unsigned;
import dev.proxychain.identity.internal.assertion.Draft;
import dev.proxychain.identity.internal.assertion.SipDate;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Identifier;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.table.FairShare;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a signer's signatures, on its threads and by its clock. */
record SigningPool(Workers workers, Clock clock) {
  static final Duration PASSPORT_DATE_WINDOW = Duration.ofSeconds(60);
  static final Unsigned NOT_COVERED = new Unsigned("The certificate does not cover the caller");

  // Those who are not authenticated share one part of the pool, which may be seven eighths of it.
  private static final int SHARED_PARTY = FairShare.partyOf("");
  private static final int SHARED_WEIGHT = 7;

  long now() {
    return clock.millis() / 1000;
  }

  interface Steps {
    CompletableFuture<SigningResult> start() throws MalformedException, Refusal;
  }

  static CompletableFuture<SigningResult> failing(Steps steps) {
    try {
      return steps.start();
    } catch (MalformedException e) {
      return completedFuture(new IdentityFailure(Kind.MALFORMED, e.problem()));
    } catch (Refusal | RuntimeException e) {
      return completedFuture(Refusal.failureOf(e));
    }
  }

  /** Signs claims that need no other header beside them. */
  CompletableFuture<SigningResult> signAlone(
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

  static void requirePassports(ActiveKey key) throws Refusal {
    if (key.algorithm != IdentityAlgorithm.ES256) {
      throw new Refusal(Kind.UNAVAILABLE, "A PASSporT needs a key for ES256");
    }
  }

  CompletableFuture<SigningResult> submit(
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

  /** Holds nothing of the request, since a second try is kept for longer than that. */
  Supplier<CompletableFuture<SigningResult>> later(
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
}
