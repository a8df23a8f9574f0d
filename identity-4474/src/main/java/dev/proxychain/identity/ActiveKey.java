package dev.proxychain.identity;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.assertion.Draft;
import dev.proxychain.identity.internal.assertion.PassportHeader;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.identity.internal.signature.KeyRules;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.trust.Authority;
import dev.proxychain.identity.internal.trust.Validity;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A {@link SigningKey} that has been checked and loaded into a provider. */
final class ActiveKey {
  final IdentityAlgorithm algorithm;
  final String certificateUrl;
  final Signatures signatures;
  private final @Nullable Authority authority;
  private final Validity validity;
  private final Map<PassportType, PassportHeader> headers = new ConcurrentHashMap<>();

  ActiveKey(SigningKey key, List<Provider> providers, boolean allowWeakKeys) {
    X509Certificate certificate = key.certificate;
    this.algorithm = key.algorithm;
    this.certificateUrl = key.certificateUrl;
    try {
      var measurable = certificate == null ? key.privateKey : certificate.getPublicKey();
      KeyRules.requireFit(measurable, algorithm);
      KeyRules.requireStrength(measurable, allowWeakKeys);
      this.signatures = Signatures.signing(algorithm, key.privateKey, providers);
      this.authority = certificate == null ? null : Authority.of(List.of(certificate));
      this.validity = Validity.of(certificate == null ? List.of() : List.of(certificate));
      if (certificate != null) {
        requirePair(certificate, providers);
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private void requirePair(X509Certificate certificate, List<Provider> providers)
      throws GeneralSecurityException {
    byte[] probe = {0};
    Signatures check = Signatures.verifying(algorithm, certificate.getPublicKey(), providers);
    if (!check.verify(probe, signatures.sign(probe))) {
      throw new GeneralSecurityException(
          "The certificate belongs to another key. Put this key's own certificate first");
    }
  }

  boolean speaksFor(Party caller) {
    if (algorithm != IdentityAlgorithm.ES256 && caller.domain().isEmpty()) {
      return false;
    }
    return authority == null || authority.covers(caller, algorithm);
  }

  Draft draft(Claims claims, boolean compact) {
    return headers
        .computeIfAbsent(claims.type(), type -> new PassportHeader(certificateUrl, type))
        .draft(claims, compact);
  }

  void requireValid(long date, long now) throws Refusal {
    if (!validity.includes(date) || !validity.includes(now)) {
      throw new Refusal(
          Kind.UNAVAILABLE, "Our own certificate is valid only " + validity + "; renew it");
    }
  }
}
