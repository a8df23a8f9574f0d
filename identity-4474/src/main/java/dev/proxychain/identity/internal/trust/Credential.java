package dev.proxychain.identity.internal.trust;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.signature.KeyRules;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Refusal;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.Provider;
import java.security.PublicKey;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A signer's certificate whose path has been validated, ready for many requests. */
public final class Credential {
  private record Cleared(Revocations by, long until) {}

  private final List<X509Certificate> path;
  private final Authority authority;
  private final Validity validity;
  private final List<Provider> providers;
  private final Map<IdentityAlgorithm, Signatures> signatures = new ConcurrentHashMap<>();
  private volatile @Nullable Cleared cleared;

  Credential(List<X509Certificate> path, List<Provider> providers)
      throws CertificateParsingException {
    this.path = List.copyOf(path);
    this.authority = Authority.of(path);
    this.validity = Validity.of(path);
    this.providers = providers;
  }

  /** Returns the leaf, any intermediates and the anchor; or one pinned certificate. */
  public List<X509Certificate> path() {
    return path;
  }

  public Authority authority() {
    return authority;
  }

  public void requireUsable(long signedAt, long now, Revocations revocations) throws Refusal {
    if (!validity.includes(signedAt) || !validity.includes(now)) {
      throw new Refusal(Kind.CERTIFICATE_UNTRUSTED, "The certificate is valid only " + validity);
    }
    Cleared known = cleared;
    if (known == null || known.by() != revocations || now > known.until()) {
      cleared = new Cleared(revocations, revocations.clear(path, now));
    }
  }

  public boolean verify(IdentityAlgorithm algorithm, byte[] input, byte[] signature)
      throws Refusal {
    try {
      return signaturesFor(algorithm).verify(input, signature);
    } catch (GeneralSecurityException e) {
      throw Refusal.of(Kind.CERTIFICATE_UNTRUSTED, "The certificate's key is unusable", e);
    }
  }

  private Signatures signaturesFor(IdentityAlgorithm algorithm) throws InvalidKeyException {
    Signatures loaded = signatures.get(algorithm);
    if (loaded == null) {
      PublicKey key = path.get(0).getPublicKey();
      KeyRules.requireFit(key, algorithm);
      loaded = Signatures.verifying(algorithm, key, providers);
      signatures.put(algorithm, loaded);
    }
    return loaded;
  }
}
