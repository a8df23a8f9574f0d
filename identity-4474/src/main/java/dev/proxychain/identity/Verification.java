package dev.proxychain.identity;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.assertion.Assertion;
import dev.proxychain.identity.internal.assertion.Destination;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.trust.Credential;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes one verdict of all the Identity headers of one call, whatever their order. */
final class Verification {
  /** An assertion whose signature is good. */
  record Signed(Assertion assertion, Credential signer) {}

  /** Why one header has failed, and its signature in base64url, if that can be told. */
  record Failed(IdentityFailure failure, String signature) {}

  /** Sees a verified assertion, with the diversions that brought it here. */
  interface Admission {
    void admit(Assertion original, List<Assertion> way) throws Refusal;
  }

  /** Of several failures, the one that stands last here is the verdict. */
  private static final List<Kind> BY_WEIGHT =
      List.of(
          Kind.UNSUPPORTED_PASSPORT,
          Kind.CERTIFICATE_UNAVAILABLE,
          Kind.ALGORITHM_UNSUPPORTED,
          Kind.CERTIFICATE_UNTRUSTED,
          Kind.STALE_DATE,
          Kind.INVALID,
          Kind.UNAVAILABLE,
          Kind.REPLAYED);

  private static final Comparator<IdentityFailure> WEIGHT =
      Comparator.<IdentityFailure>comparingInt(failure -> BY_WEIGHT.indexOf(failure.kind()))
          .thenComparing(IdentityFailure::detail);

  private static final Comparator<Failed> HEADERS_BY_WEIGHT =
      Comparator.comparing(Failed::failure, WEIGHT).thenComparing(Failed::signature);

  private static final Pattern SIGNATURE = Pattern.compile("\\.([\\w-]{86})\\s*(?:;|$)");

  private static final Comparator<Assertion> PRECEDENCE =
      Comparator.comparingInt(Verification::rank)
          .thenComparingLong(Assertion::signedAt)
          .thenComparing(Assertion::input, Arrays::compare);

  private static final IdentityFailure WRONG_DESTINATION =
      new IdentityFailure(
          Kind.INVALID,
          "The PASSporT's dest is not where the request goes, and no div leads there");

  private final List<Assertion> assertions = new ArrayList<>(1);
  private final List<Failed> failures = new ArrayList<>(0);
  private final List<Failed> failedDiversions = new ArrayList<>(0);
  private final List<Signed> genuine = new ArrayList<>(1);

  /** SHAKEN comes first, and its lowest attestation, since signing again can raise none. */
  private static int rank(Assertion assertion) {
    Claims claims = assertion.claims();
    Origination origination = claims == null ? null : claims.origination();
    if (origination == null) {
      return claims != null ? 3 : 4;
    }
    return List.of(Attestation.C, Attestation.B, Attestation.A).indexOf(origination.attestation());
  }

  void add(Assertion assertion) {
    assertions.add(assertion);
  }

  void add(Refusal unreadable, String header) {
    Matcher signature = SIGNATURE.matcher(header);
    failures.add(
        new Failed(Refusal.failureOf(unreadable), signature.find() ? signature.group(1) : ""));
  }

  private static Failed failed(Assertion assertion, IdentityFailure failure) {
    return new Failed(
        failure,
        assertion.claims() == null
            ? ""
            : Base64.getUrlEncoder().withoutPadding().encodeToString(assertion.signature()));
  }

  boolean hasPassport() {
    return assertions.stream().anyMatch(assertion -> assertion.claims() != null);
  }

  /** Checks the signatures that can matter, and nothing if none could vouch for the caller. */
  CompletableFuture<IdentityVerdict> run(
      Destination destination,
      Function<Assertion, CompletableFuture<Credential>> check,
      Admission admission) {
    assertions.sort(PRECEDENCE);
    List<Assertion> relevant = new ArrayList<>(assertions.size());
    boolean promising = false;
    for (Assertion assertion : assertions) {
      if (assertion.is(PassportType.DIV) || destination.wayFrom(assertion, assertions) != null) {
        relevant.add(assertion);
        promising |= assertion.standsAlone();
      } else if (assertion.standsAlone()) {
        failures.add(failed(assertion, WRONG_DESTINATION));
      }
    }
    if (!promising) {
      return CompletableFuture.completedFuture(failure());
    }
    // The checks run side by side, and the chain notes their results one after another.
    CompletableFuture<Verification> all = CompletableFuture.completedFuture(this);
    for (Assertion assertion : relevant) {
      all =
          all.thenCombine(
              check
                  .apply(assertion)
                  .<Runnable>handle((signer, error) -> () -> note(assertion, signer, error)),
              (same, noting) -> {
                noting.run();
                return same;
              });
    }
    return all.thenApply(same -> verdict(destination, admission)).exceptionally(Refusal::failureOf);
  }

  private void note(Assertion assertion, Credential signer, @Nullable Throwable error) {
    if (error == null) {
      genuine.add(new Signed(assertion, signer));
    } else if (assertion.standsAlone()) {
      failures.add(failed(assertion, Refusal.failureOf(error)));
    } else if (assertion.is(PassportType.DIV)) {
      failedDiversions.add(failed(assertion, Refusal.failureOf(error)));
    }
  }

  private IdentityVerdict verdict(Destination destination, Admission admission) {
    List<Assertion> proved = new ArrayList<>(genuine.size());
    genuine.forEach(signed -> proved.add(signed.assertion()));
    List<Signed> vouching = new ArrayList<>(1);
    List<Signed> extensions = new ArrayList<>(0);
    List<Assertion> firstWay = List.of();
    for (Signed signed : genuine) {
      Assertion assertion = signed.assertion();
      List<Assertion> way = destination.wayFrom(assertion, proved);
      if (!assertion.standsAlone()) {
        if (way != null && !assertion.is(PassportType.DIV)) {
          extensions.add(signed);
        }
      } else if (way == null) {
        failures.addAll(failedDiversions);
      } else if (admits(admission, assertion, way)) {
        firstWay = vouching.isEmpty() ? way : firstWay;
        vouching.add(signed);
      }
    }
    // A replay outweighs a good header, or two signatures would be good for two calls.
    return vouching.isEmpty() || failures.stream().anyMatch(f -> f.failure.kind() == Kind.REPLAYED)
        ? failure()
        : new VerifiedIdentity(
            vouching, extensions, firstWay, destination.numberPlan(), signersFault());
  }

  private boolean admits(Admission admission, Assertion original, List<Assertion> way) {
    try {
      admission.admit(original, way);
      return true;
    } catch (Refusal e) {
      failures.add(failed(original, Refusal.failureOf(e)));
      return false;
    }
  }

  private IdentityFailure failure() {
    return failures.isEmpty()
        ? new IdentityFailure(Kind.UNSUPPORTED_PASSPORT, "No PASSporT vouches for the caller")
        : Collections.max(failures, HEADERS_BY_WEIGHT).failure;
  }

  /** Returns the weightiest failure that a signer should hear of, beside a good header. */
  private @Nullable Failed signersFault() {
    return failures.isEmpty()
        ? null
        : failures.stream()
            .filter(f -> !f.failure.isUnsigned() && f.failure.kind() != Kind.UNAVAILABLE)
            .max(HEADERS_BY_WEIGHT)
            .orElse(null);
  }
}
