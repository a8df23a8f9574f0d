package dev.proxychain.examples.samples;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.SigningKey;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/** Makes a carrier's signer and verifier. The caller closes them. */
final class IdentityFromFiles {
  private IdentityFromFiles() {}

  static IdentitySigner signer(Path keyFile, Path chainFile, URI certificateUrl)
      throws IOException {
    // sample: shaken-signer
    var key =
        SigningKey.of(IdentityAlgorithm.ES256, PemFiles.privateKey(keyFile), certificateUrl)
            .withCertificate(PemFiles.certificates(chainFile).get(0));
    var signer = IdentitySigner.builder(key).attestation(Attestation.A).build();
    // end
    return signer;
  }

  static IdentityVerifier verifier(Path rootFile, URI caListUrl, Path directory)
      throws IOException {
    // sample: shaken-verifier
    var verifier =
        IdentityVerifier.builder()
            .policyAdministrator(PemFiles.certificates(rootFile))
            .caList(caListUrl)
            .keepListsIn(directory)
            .build();
    // end
    return verifier;
  }
}
