package dev.proxychain.examples.identity;

import static dev.proxychain.runtime.cli.Terminal.printable;

import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.BaseCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.concurrent.Callable;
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

  @Mixin private final FileTrustOptions trust = new FileTrustOptions();

  @Option(names = "--prefer-pai", description = "Match a PASSporT with P-Asserted-Identity.")
  private boolean preferAssertedIdentity;

  @Option(
      names = "--shaken-rules",
      description = "Judge the call as carriers do. --pa-trust implies it.")
  private boolean shakenRules;

  @Option(
      names = "--trust-any-number",
      description = "Accept a number from a certificate with no TNAuthList for it.")
  private boolean anyNumber;

  @Mixin private final FileOptions options = new FileOptions();

  @Override
  public Integer call() throws IOException, GeneralSecurityException {
    checkUsage(trust.trustsAnybody(), "Give --trust PEM, or --ca-list with --pa-trust");
    checkUsage(!trust.lacksAdministrator(), "--ca-list needs --pa-trust, to check who signed it");
    RequestFile request = RequestFile.read(file);
    IdentityVerdict verdict;
    try (IdentityVerifier verifier = trust.build(verifier(), request)) {
      verdict = verifier.verify(request).join();
    }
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
    identity.divertedFrom().forEach(party -> out.println("diverted from: " + printable(party)));
    identity.callerName().ifPresent(name -> out.println("name: " + printable(name)));
    identity.resourcePriorities().forEach(priority -> out.println("priority: " + priority));
    return 0;
  }

  private IdentityVerifier.Builder verifier() {
    var verifier =
        IdentityVerifier.builder()
            .providers(options.providers.inOrder())
            .clock(options.clock())
            .numberPlan(options.numberPlan())
            .replayCapacity(1)
            .executor(Runnable::run);
    if (preferAssertedIdentity) {
      verifier.preferAssertedIdentity();
    }
    if (shakenRules) {
      verifier.shakenRules();
    }
    if (anyNumber) {
      verifier.trustAnyCertificateForAnyNumber();
    }
    return options.allowWeakKeys ? verifier.allowWeakKeys() : verifier;
  }
}
