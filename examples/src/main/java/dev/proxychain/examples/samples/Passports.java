package dev.proxychain.examples.samples;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.Passport;
import java.util.List;

/** Signs a call and its diversion, and verifies both, with no SIP message. */
final class Passports {
  private Passports() {}

  static IdentityVerdict signAndVerify(IdentitySigner signer, IdentityVerifier verifier) {
    // sample: passport
    var origination = Origination.of(Attestation.A);
    var call = Passport.shaken("12025550100", List.of("13035550100"), origination);
    var signed = (IdentityHeaders) signer.sign(call).join(); // or Unsigned, or IdentityFailure

    var forwarded = Passport.div("12025550100", "13035550100", List.of("13035550199"));
    var diverted = (IdentityHeaders) signer.sign(forwarded).join();

    List<String> identities = List.of(signed.identity(), diverted.identity());
    var verdict = verifier.verify("12025550100", List.of("13035550199"), identities).join();
    // end
    return verdict;
  }
}
