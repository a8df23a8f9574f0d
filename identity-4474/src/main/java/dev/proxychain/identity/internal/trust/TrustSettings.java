package dev.proxychain.identity.internal.trust;

import dev.proxychain.identity.CertificateSource;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a verifier's builder has been told about whom to trust. */
public final class TrustSettings {
  public final List<X509Certificate> anchors = new ArrayList<>();
  public final Map<String, CredentialLoader.Known> known = new HashMap<>();
  public final List<X509CRL> revocationLists = new ArrayList<>();
  public @Nullable CertificateSource source;
  public boolean fetchRevocationLists = true;
  public boolean allowWeakKeys;
  public Duration cacheTime = Duration.ofHours(1);
  public Duration failureCacheTime = Duration.ofSeconds(30);

  public void requireComplete() {
    if (anchors.isEmpty() && known.values().stream().noneMatch(CredentialLoader.Known::pinned)) {
      throw new IllegalStateException("Nobody is trusted. Call trust(roots) or pin(url, cert)");
    }
  }
}
