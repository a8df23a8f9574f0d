package dev.proxychain.identity.internal.trust;

import dev.proxychain.identity.CertificateSource;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The trust settings from a verifier's builder. */
public final class TrustSettings {
  public final List<X509Certificate> anchors = new ArrayList<>();
  public final Map<String, CredentialLoader.Known> known = new HashMap<>();
  public final List<X509CRL> revocationLists = new ArrayList<>();
  public final List<X509Certificate> administrator = new ArrayList<>();
  public @Nullable URI caList;
  public @Nullable Path listDirectory;
  public @Nullable CertificateSource source;
  public boolean fetchRevocationLists = true;
  public boolean allowWeakKeys;
  public @Nullable Duration cacheTime;
  public Duration failureCacheTime = Duration.ofSeconds(30);

  Duration cacheTime() {
    return cacheTime != null ? cacheTime : Duration.ofHours(administrator.isEmpty() ? 1 : 24);
  }

  public void requireComplete() {
    if (administrator.isEmpty() && (caList != null || listDirectory != null)) {
      throw new IllegalStateException("Its lists need policyAdministrator(root) to verify them");
    }
    if (anchors.isEmpty()
        && caList == null
        && known.values().stream().noneMatch(CredentialLoader.Known::pinned)) {
      throw new IllegalStateException(
          "Nobody is trusted. Call trust(roots), caList(url) or pin(url, cert)");
    }
  }
}
