package dev.proxychain.examples.identity;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.SigningResult;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.BaseCommand;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code identity sign}. */
@Command(
    name = "sign",
    description =
        "Print a request with its signature, or with a div if it is signed and forwarded. Nobody is authenticated.",
    sortOptions = false)
final class SignCommand extends BaseCommand implements Callable<Integer> {

  @Parameters(paramLabel = "FILE", description = "The SIP request, or - for standard input.")
  private Path file;

  @Option(names = "--key", paramLabel = "PEM", required = true, description = "The private key.")
  private Path key;

  @Option(
      names = "--cert-url",
      paramLabel = "URL",
      required = true,
      description = "Where verifiers find its certificate.")
  private URI url;

  @Option(
      names = "--alg",
      paramLabel = "ALG",
      required = true,
      converter = AlgorithmName.class,
      description = AlgorithmName.CHOICES + ".")
  private IdentityAlgorithm algorithm;

  @Option(
      names = "--attest",
      paramLabel = "A|B|C",
      description = "Sign as SHAKEN, with this attestation.")
  private @Nullable Attestation attestation;

  @Option(
      names = "--origid",
      paramLabel = "UUID",
      description = "SHAKEN's origid. Default: a random one.")
  private @Nullable UUID originationId;

  @Option(names = "--no-mky", description = "Do not sign the SDP's fingerprints.")
  private boolean noMediaKeys;

  @Option(names = "--compact", description = "Write a compact PASSporT.")
  private boolean compact;

  @Option(
      names = "--cert",
      paramLabel = "PEM",
      description = "Sign only what this certificate covers.")
  private @Nullable Path certificate;

  @Option(names = "--out", paramLabel = "FILE", description = "Write there instead of printing.")
  private @Nullable Path out;

  @Mixin private final FileOptions options = new FileOptions();

  @Override
  public Integer call() throws IOException {
    if ((attestation != null || compact) && algorithm != IdentityAlgorithm.ES256) {
      throw wrongUsage("--attest and --compact need --alg ES256");
    }
    checkUsage(originationId == null || attestation != null, "--origid needs --attest");
    RequestFile request = RequestFile.read(file);
    SigningResult result = signer().signWithoutAuthentication(request).join();
    if (!(result instanceof IdentityHeaders signed)) {
      throw new Failure(
          "Not signed. "
              + (result instanceof SigningResult.Unsigned unsigned ? unsigned.why() : result));
    }
    signed.headers().forEach(request::put);
    if (out != null) {
      Files.write(out, request.toBytes());
    } else {
      // As bytes, since a body need not be text.
      System.out.write(request.toBytes());
      if (System.out.checkError()) {
        throw new Failure("Cannot write to standard output.");
      }
    }
    return 0;
  }

  private IdentitySigner signer() throws IOException {
    SigningKey signing = SigningKey.of(algorithm, PemFiles.privateKey(key), url);
    if (certificate != null) {
      signing = signing.withCertificate(PemFiles.certificates(certificate).get(0));
    }
    var signer = IdentitySigner.builder(signing).executor(Runnable::run);
    signer
        .clock(options.clock())
        .providers(options.providers.inOrder())
        .numberPlan(options.numberPlan());
    if (attestation != null) {
      signer.attestation(attestation);
    }
    if (originationId != null) {
      signer.originationId(originationId);
    }
    if (noMediaKeys) {
      signer.withoutMediaKeys();
    }
    if (compact) {
      signer.compactForm();
    }
    return (options.allowWeakKeys ? signer.allowWeakKeys() : signer).build();
  }
}
