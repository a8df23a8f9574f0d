package dev.proxychain.identity;

import dev.proxychain.identity.Verification.Signed;
import dev.proxychain.identity.internal.assertion.Assertion;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.identity.internal.trust.Credential;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A caller for whom a trusted signer vouches. Only an {@link IdentityVerifier} makes one, so it
 * proves that every check ran. No signature covers the display name, but see {@link #callerName}.
 *
 * <p>Of several good signatures it shows SHAKEN's with the lowest attestation.
 */
public final class VerifiedIdentity implements IdentityVerdict {
  private final String address;
  private final @Nullable String number;
  private final @Nullable String domain;
  private final @Nullable Origination origination;
  private final IdentityAlgorithm algorithm;
  private final long signedAt;
  private final Credential credential;
  private final @Nullable String callerName;
  private final List<String> divertedFrom;

  /** The verifier's, to find the same number in another spelling. */
  final UnaryOperator<String> numberPlan;

  /** All who vouch for the caller. */
  final List<Signed> signatures;

  /** Another header of the same call, which has failed. */
  final Verification.@Nullable Failed failedBeside;

  /** The {@code rph} and {@code rcd} PASSporTs. */
  private final List<Signed> extensions;

  VerifiedIdentity(
      List<Signed> signatures,
      List<Signed> extensions,
      List<Assertion> diversions,
      UnaryOperator<String> numberPlan,
      Verification.@Nullable Failed failedBeside) {
    this.failedBeside = failedBeside;
    Assertion assertion = signatures.get(0).assertion();
    Claims claims = assertion.claims();
    this.signatures = signatures;
    this.extensions = extensions;
    this.numberPlan = numberPlan;
    this.address = assertion.subject().address();
    this.number = assertion.subject().number();
    this.domain = number == null ? assertion.subject().domain() : null;
    this.origination = claims == null ? null : claims.origination();
    this.callerName = claims == null ? null : nameFor(claims, extensions);
    this.divertedFrom =
        diversions.isEmpty()
            ? List.of()
            : diversions.stream()
                .map(diversion -> diversion.subject().identifier().value())
                .toList();
    this.algorithm = assertion.algorithm();
    this.signedAt = assertion.signedAt();
    this.credential = signatures.get(0).signer();
  }

  private static @Nullable String nameFor(Claims caller, List<Signed> extensions) {
    String name = caller.callerName();
    for (Signed extension : extensions) {
      Claims claims = extension.assertion().claims();
      if (name == null
          && claims != null
          && claims.type() == PassportType.RCD
          && claims.caller().isSameAs(caller.caller())) {
        name = claims.callerName();
      }
    }
    return name;
  }

  /**
   * Returns the caller's URI as the request has it. If {@link #telephoneNumber} is present, only
   * the number is vouched for, and not the host.
   */
  public String address() {
    return address;
  }

  /** Returns the domain that vouches for the caller; empty if a number was signed instead. */
  public Optional<String> domain() {
    return Optional.ofNullable(domain);
  }

  /** Returns the signed number, in canonical form with no plus sign. */
  public Optional<String> telephoneNumber() {
    return Optional.ofNullable(number);
  }

  /** Returns the first service provider code of the signer's certificate, or else of its CA's. */
  public Optional<String> serviceProviderCode() {
    return credential.authority().providerCodes().stream().findFirst();
  }

  /** Returns SHAKEN's {@code attest} claim. With B or C the caller may not own the number. */
  public Optional<Attestation> attestation() {
    return Optional.ofNullable(origination).map(Origination::attestation);
  }

  /** Returns SHAKEN's {@code origid} claim, for tracing the call back. */
  public Optional<String> originationId() {
    return Optional.ofNullable(origination).map(Origination::id);
  }

  /**
   * Returns the numbers or URIs that forwarded the call, in order, each with a good {@code div}.
   */
  public List<String> divertedFrom() {
    return divertedFrom;
  }

  /** Returns the name in an {@code rcd} claim, from a signer with authority over the caller. */
  public Optional<String> callerName() {
    return Optional.ofNullable(callerName);
  }

  /**
   * Returns the values of Resource-Priority that a trusted signer has granted this call with {@code
   * rph}, such as {@code ets.0}. {@link IdentityPolicy#signedPriority} limits who may.
   */
  public List<String> resourcePriorities() {
    return prioritiesFrom(signer -> true);
  }

  List<String> prioritiesFrom(Predicate<Signed> authority) {
    return extensions.stream()
        .filter(authority)
        .map(extension -> extension.assertion().claims())
        .flatMap(claims -> claims == null ? Stream.empty() : claims.priorities().stream())
        .distinct()
        .toList();
  }

  /** Returns the algorithm that signed. */
  public IdentityAlgorithm algorithm() {
    return algorithm;
  }

  /** Returns the signed Date or {@code iat}. */
  public Instant signedAt() {
    return Instant.ofEpochSecond(signedAt);
  }

  /** Returns the signer's certificate. */
  public X509Certificate certificate() {
    return credential.path().get(0);
  }

  @Override
  public String toString() {
    return address + " (" + algorithm.token() + ")";
  }
}
