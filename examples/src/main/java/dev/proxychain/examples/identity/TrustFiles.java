package dev.proxychain.examples.identity;

import dev.proxychain.identity.CertificateFetcher;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.internal.trust.WebTls;
import dev.proxychain.proxy.locate.TrustList;
import java.io.IOException;
import java.net.URI;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps of building a verifier that {@code run} and {@code identity verify} share. */
final class TrustFiles {
  private TrustFiles() {}

  static List<X509Certificate> certificates(List<Path> files) throws IOException {
    List<X509Certificate> all = new ArrayList<>();
    for (Path file : files) {
      all.addAll(PemFiles.certificates(file));
    }
    return all;
  }

  static List<X509CRL> revocationLists(List<Path> files) throws IOException {
    List<X509CRL> all = new ArrayList<>();
    for (Path file : files) {
      all.addAll(PemFiles.revocationLists(file));
    }
    return all;
  }

  /** Sets the policy administrator and its CA list, as far as they are given. */
  static void administrator(
      IdentityVerifier.Builder verifier, List<Path> roots, @Nullable String caList)
      throws IOException {
    if (!roots.isEmpty()) {
      verifier.policyAdministrator(certificates(roots));
    }
    if (caList != null) {
      verifier.caList(
          isUrl(caList)
              ? URI.create(caList)
              : Path.of(caList).toRealPath(LinkOption.NOFOLLOW_LINKS).toUri());
    }
  }

  static boolean isUrl(String caList) {
    return caList.matches("(?i)https?://.*");
  }

  /** Builds a verifier. A CRL of the wrong signer is a failure, and no mistake in the options. */
  static IdentityVerifier build(IdentityVerifier.Builder verifier, List<Path> revocationLists)
      throws IOException {
    verifier.revocationLists(revocationLists(revocationLists));
    try {
      return verifier.build();
    } catch (IllegalArgumentException refused) {
      throw new IOException(refused.getMessage(), refused);
    }
  }

  static CertificateFetcher.Builder fetcher(
      boolean allowHttp, List<String> networks, List<Path> webAuthorities)
      throws IOException, GeneralSecurityException {
    var allowed = new TrustList(networks);
    if (allowed.hasNames()) {
      throw new IllegalArgumentException(
          "Allow fetches by address or network, such as 10.0.0.0/8, and not by name");
    }
    var fetcher = CertificateFetcher.builder().allowPrivateAddresses(allowed::contains);
    if (!webAuthorities.isEmpty()) {
      fetcher.tls(WebTls.trusting(certificates(webAuthorities)));
    }
    return allowHttp ? fetcher.allowPlainHttp() : fetcher;
  }
}
