package dev.proxychain.identity.internal.trust;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.signature.KeyRules;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Refusal;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.security.cert.CertPathBuilder;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.PKIXCertPathBuilderResult;
import java.security.cert.TrustAnchor;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Validates a served chain against the trust anchors (RFC 5280 section 6). It does no I/O. */
final class ChainValidator {
  // The cost of building a path grows quickly with the number of candidates.
  private static final int MAX_CHAIN_LENGTH = 5;
  // JWTClaimConstraints (RFC 8226) and its enhanced form (RFC 9118).
  private static final List<String> CLAIM_CONSTRAINTS =
      List.of("1.3.6.1.5.5.7.1.27", "1.3.6.1.5.5.7.1.33");

  private final Set<X509Certificate> roots;
  private final Set<TrustAnchor> anchors;
  private final List<Provider> providers;
  private final boolean allowWeak;

  ChainValidator(Collection<X509Certificate> roots, List<Provider> providers, boolean allowWeak) {
    this.roots = Set.copyOf(roots);
    this.anchors =
        this.roots.stream().map(root -> new TrustAnchor(root, null)).collect(Collectors.toSet());
    this.providers = providers;
    this.allowWeak = allowWeak;
  }

  Set<X509Certificate> roots() {
    return roots;
  }

  Credential validate(List<X509Certificate> chain, boolean pinned, Instant now) throws Refusal {
    try {
      List<X509Certificate> path = path(chain, pinned, now);
      if (!KeyUse.SIGNATURES.isAllowedBy(path.get(0))) {
        throw new CertificateException("Its key usage lacks digitalSignature");
      }
      return new Credential(path, providers);
    } catch (GeneralSecurityException | RuntimeException e) {
      throw Refusal.of(Kind.CERTIFICATE_UNTRUSTED, "The certificate is not trusted", e);
    }
  }

  /** Returns the path from the leaf to its anchor, whatever the leaf's key may be used for. */
  List<X509Certificate> path(List<X509Certificate> chain, boolean pinned, Instant now)
      throws GeneralSecurityException {
    X509Certificate leaf = chain.get(0);
    List<X509Certificate> path =
        pinned || roots.contains(leaf) ? List.of(leaf) : buildPath(chain, now);
    for (X509Certificate certificate : path) {
      KeyRules.requireStrength(certificate.getPublicKey(), allowWeak);
      if (CLAIM_CONSTRAINTS.stream().anyMatch(id -> certificate.getExtensionValue(id) != null)) {
        throw new CertificateException("It constrains claims, which this verifier cannot check");
      }
    }
    for (X509Certificate issued : path.subList(0, path.size() - 1)) {
      requireStrongHash(issued);
    }
    return path;
  }

  // The JDK's own builder refuses small curves by a JVM-wide rule, which no caller can lift.
  private List<X509Certificate> buildPath(List<X509Certificate> chain, Instant now)
      throws GeneralSecurityException {
    if (chain.size() > MAX_CHAIN_LENGTH) {
      throw new CertificateException("Its chain is longer than " + MAX_CHAIN_LENGTH);
    }
    Validity validity = Validity.of(chain.subList(0, 1));
    if (!validity.includes(now.getEpochSecond())) {
      throw new CertificateException("It is valid only " + validity);
    }
    if (anchors.isEmpty()) {
      throw new CertificateException("It is not pinned, and there are no trust anchors");
    }
    var target = new X509CertSelector();
    target.setCertificate(chain.get(0));
    var parameters = new PKIXBuilderParameters(anchors, target);
    parameters.setRevocationEnabled(false);
    parameters.setDate(Date.from(now));
    parameters.addCertStore(
        CertStore.getInstance("Collection", new CollectionCertStoreParameters(chain)));
    try {
      var result =
          (PKIXCertPathBuilderResult)
              CertPathBuilder.getInstance("PKIX", Signatures.BOUNCY_CASTLE).build(parameters);
      List<X509Certificate> path = new ArrayList<>();
      result.getCertPath().getCertificates().forEach(each -> path.add((X509Certificate) each));
      path.add(result.getTrustAnchor().getTrustedCert());
      return path;
    } catch (CertPathBuilderException e) {
      throw new CertificateException(
          "No valid chain leads to a trust anchor (" + e.getMessage() + ")", e);
    }
  }

  private void requireStrongHash(X509Certificate certificate) throws CertificateException {
    String algorithm = certificate.getSigAlgName().toUpperCase(Locale.ROOT);
    if (algorithm.startsWith("MD") || (algorithm.startsWith("SHA1") && !allowWeak)) {
      throw new CertificateException("It is signed with " + algorithm + ", which is too weak");
    }
  }
}
