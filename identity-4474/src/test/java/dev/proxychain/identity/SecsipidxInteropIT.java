package dev.proxychain.identity;

import static dev.proxychain.identity.Calls.phoneCall;
import static dev.proxychain.identity.Calls.refused;
import static dev.proxychain.identity.Calls.signed;
import static dev.proxychain.identity.Calls.verified;
import static dev.proxychain.identity.IdentityAlgorithm.ES256;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.testing.TestDomain;
import dev.proxychain.testing.Programs;
import dev.proxychain.testing.TextRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SHAKEN against secsipidx. It is always given a key file, so it fetches nothing. */
class SecsipidxInteropIT {
  private final TestDomain domain = new TestDomain("example.com", Clock.systemUTC());

  @TempDir Path directory;

  @Test
  void secsipidxAcceptsOursAndRefusesItChanged() throws Exception {
    var programs = new Programs(directory);
    Files.writeString(programs.file("cert.pem"), domain.ec.chainPem());
    String check = "secsipidx -check -fidentity identity -fpubkey cert.pem -expire 600";
    String attestedA = identity(Attestation.A);
    Files.writeString(programs.file("identity"), attestedA);
    assertThat(programs.start(check).done().strip()).isEqualTo("ok");

    String otherClaims = identity(Attestation.C).split("\\.", 3)[1];
    Files.writeString(
        programs.file("identity"), attestedA.replace(attestedA.split("\\.", 3)[1], otherClaims));
    assertThat(programs.start(check).status()).isNotZero();
  }

  private String identity(Attestation attestation) {
    var signer = domain.signer(ES256).attestation(attestation).build();
    return signed(signer, phoneCall()).headers("Identity").get(0);
  }

  @Test
  void weAcceptTheirsAndRefuseItForAnotherCaller() throws Exception {
    var programs = new Programs(directory);
    Files.writeString(programs.file("key.pem"), domain.ec.keyPem());
    String identity =
        programs
            .start(
                "secsipidx -sign-full -fprvkey key.pem -attest B -orig-tn 12155551212"
                    + " -dest-tn 12155551213 -x5u "
                    + TestDomain.EC_URL)
            .done()
            .strip();
    IdentityVerifier verifier = domain.verifier().build();
    TextRequest request = phoneCall().with("Identity", identity);
    assertThat(verified(verifier, request).attestation()).hasValue(Attestation.B);
    refused(verifier, request.replace("+12155551212", "+12155550000"), Kind.INVALID);
  }
}
