package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.identity.internal.trust.X509Codec;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.BaseCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code identity verify}. */
@Command(
    name = "verify",
    description = "Print who signed a request, or exit with 1 and the response that it earns.",
    sortOptions = false)
final class VerifyCommand extends BaseCommand implements Callable<Integer> {

  @Parameters(paramLabel = "FILE", description = "The SIP request, or - for standard input.")
  private Path file;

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

  @Option(names = "--prefer-pai", description = "Match a PASSporT with P-Asserted-Identity.")
  private boolean preferAssertedIdentity;

  @Option(
      names = "--trust-any-number",
      description = "Accept a number from a certificate with no TNAuthList for it.")
  private boolean anyNumber;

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

  @Mixin private final FileOptions options = new FileOptions();

  @Override
  public Integer call() throws IOException, GeneralSecurityException {
    RequestFile request = RequestFile.read(file);
    IdentityVerdict verdict = verifier().verify(request).join();
    if (!(verdict instanceof VerifiedIdentity identity)) {
      throw new Failure(verdict.toString());
    }
    // A SIP stack would cut the body there, and so see another one than was verified.
    String length = "0*" + request.body().length;
    if (!request.headers("Content-Length").stream().allMatch(value -> value.matches(length))) {
      throw new Failure(
          "400 Bad Request: Content-Length should be "
              + request.body().length
              + ", as the body is");
    }
    PrintWriter out = out();
    out.println("verified " + printable(identity.address()));
    out.println("algorithm: " + identity.algorithm().token());
    out.println("signed at: " + identity.signedAt());
    out.println("signer: " + printable(identity.certificate().getSubjectX500Principal().getName()));
    identity.domain().ifPresent(domain -> out.println("domain: " + domain));
    identity.telephoneNumber().ifPresent(number -> out.println("number: " + number));
    identity.serviceProviderCode().ifPresent(code -> out.println("spc: " + printable(code)));
    identity.attestation().ifPresent(level -> out.println("attest: " + level));
    identity.originationId().ifPresent(id -> out.println("origid: " + printable(id)));
    return 0;
  }

  private static String printable(String text) {
    return text.replaceAll("\\p{C}", "?");
  }

  private IdentityVerifier verifier() throws IOException, GeneralSecurityException {
    var verifier =
        IdentityVerifier.builder()
            .trust(TrustFiles.certificates(anchors))
            .revocationLists(TrustFiles.revocationLists(revocationLists))
            .providers(options.providers.inOrder())
            .clock(options.clock())
            .replayCapacity(1)
            .executor(Runnable::run);
    if (certificate != null) {
      byte[] chain = X509Codec.pem(PemFiles.certificates(certificate)).getBytes(UTF_8);
      verifier.certificates(url -> completedFuture(chain)).withoutFetchingRevocationLists();
    } else {
      verifier.certificates(TrustFiles.fetcher(allowHttp, networks, webAuthorities).build());
    }
    if (preferAssertedIdentity) {
      verifier.preferAssertedIdentity();
    }
    if (anyNumber) {
      verifier.trustAnyCertificateForAnyNumber();
    }
    return (options.allowWeakKeys ? verifier.allowWeakKeys() : verifier).build();
  }
}
