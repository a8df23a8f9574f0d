package dev.proxychain.identity.internal.fetch;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.proxychain.identity.CertificateSource;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A source of certificates, with what a verifier under a policy administrator asks beyond them. */
public class Repository {
  private final CertificateSource source;

  public Repository(CertificateSource source) {
    this.source = source;
  }

  public final CompletableFuture<Download> chain(URI url) {
    return source.certificates(url).thenApply(content -> new Download(content, Duration.ZERO));
  }

  public final CompletableFuture<byte[]> revocationList(URI url) {
    return source.revocationList(url);
  }

  /** Returns a signer's chain, if its URL keeps SHAKEN's rules. */
  public CompletableFuture<Download> shakenChain(URI url) {
    try {
      ShakenUrl.requireOnlyAPath(url);
    } catch (IOException e) {
      return failedFuture(e);
    }
    return "https".equalsIgnoreCase(url.getScheme())
            && url.getHost() != null
            && ShakenUrl.hasUsualPort(url)
        ? chain(url)
        : failedFuture(new IOException(ShakenUrl.PORT_RULE));
  }

  /** Returns the CA list, or the certificate of one of the policy administrator's signers. */
  public CompletableFuture<byte[]> administratorFile(URI url) {
    return source.certificates(url);
  }
}
