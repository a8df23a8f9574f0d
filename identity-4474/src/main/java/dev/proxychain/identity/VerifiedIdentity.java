package dev.proxychain.identity;

import dev.proxychain.identity.internal.assertion.Assertion;
import dev.proxychain.identity.internal.passport.Shaken;
import dev.proxychain.identity.internal.trust.Credential;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A caller for whom a trusted signer vouches. Only an {@link IdentityVerifier} makes one, so it
 * proves that every check ran. No signature covers the display name.
 */
public final class VerifiedIdentity implements IdentityVerdict {
  private final String address;
  private final @Nullable String number;
  private final @Nullable String domain;
  private final @Nullable Shaken shaken;
  private final IdentityAlgorithm algorithm;
  private final long signedAt;
  private final Credential credential;

  VerifiedIdentity(Assertion assertion, Credential credential) {
    this.address = assertion.caller().address();
    this.number = assertion.caller().number();
    this.domain = number == null ? assertion.caller().domain() : null;
    this.shaken = assertion.shaken();
    this.algorithm = assertion.algorithm();
    this.signedAt = assertion.signedAt();
    this.credential = credential;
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
    return providerCodes().stream().findFirst();
  }

  List<String> providerCodes() {
    return credential.authority().providerCodes();
  }

  /** Returns SHAKEN's {@code attest} claim. With B or C the caller may not own the number. */
  public Optional<Attestation> attestation() {
    return Optional.ofNullable(shaken).map(Shaken::attestation);
  }

  /** Returns SHAKEN's {@code origid} claim, for tracing the call back. */
  public Optional<String> originationId() {
    return Optional.ofNullable(shaken).map(Shaken::originationId);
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
