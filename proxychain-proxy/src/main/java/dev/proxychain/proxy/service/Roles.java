package dev.proxychain.proxy.service;

import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.proxy.identity.EmergencyCalls;
import dev.proxychain.proxy.identity.SigningFilter;
import org.jspecify.annotations.Nullable;

/** What the service does: signing, verifying or both. Both should work on the calling thread. */
public record Roles(@Nullable Signing signing, @Nullable Verifying verifying) {
  /**
   * The authentication service. If the rules vouch for no peer, it signs for all that are served.
   */
  public record Signing(IdentitySigner signer, SigningFilter.Settings rules) {}

  /** The verification service. */
  public record Verifying(
      IdentityVerifier verifier, IdentityPolicy policy, EmergencyCalls emergencies) {}

  public Roles {
    if (signing == null && verifying == null) {
      throw new IllegalArgumentException(
          "Give --identity-key to sign, or --identity-trust or --identity-ca-list to verify");
    }
  }
}
