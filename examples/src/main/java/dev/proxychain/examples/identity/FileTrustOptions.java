package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.internal.trust.X509Codec;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code identity verify} that say which signers to trust. */
final class FileTrustOptions {
  @Option(
      names = "--trust",
      paramLabel = "PEM",
      required = true,
      description = "Trust anchors. Repeatable.")
  private List<Path> anchors = new ArrayList<>();

  @Option(
      names = "--cert",
      paramLabel = "PEM",
      description = "The signer's certificate and any intermediates. Nothing is then fetched.")
  private @Nullable Path certificate;

  @Option(names = "--crl", paramLabel = "FILE", description = "A CRL. Repeatable.")
  private List<Path> revocationLists = new ArrayList<>();

  @Option(names = "--fetch-http", description = "Fetch from an http URL too.")
  private boolean allowHttp;

  @Option(
      names = "--fetch-from",
      paramLabel = "CIDR",
      description = "Fetch from this private network too.")
  private List<String> networks = new ArrayList<>();

  @Option(
      names = "--fetch-ca",
      paramLabel = "PEM",
      description = "The web server's CA. Default: the JVM's.")
  private List<Path> webAuthorities = new ArrayList<>();

  void applyTo(IdentityVerifier.Builder verifier) throws IOException, GeneralSecurityException {
    verifier
        .trust(TrustFiles.certificates(anchors))
        .revocationLists(TrustFiles.revocationLists(revocationLists));
    if (certificate != null) {
      byte[] chain = X509Codec.pem(PemFiles.certificates(certificate)).getBytes(UTF_8);
      verifier.certificates(url -> completedFuture(chain)).withoutFetchingRevocationLists();
    } else {
      verifier.certificates(TrustFiles.fetcher(allowHttp, networks, webAuthorities).build());
    }
  }
}
