package dev.proxychain.identity.internal.assertion;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.PassportType;
import org.jspecify.annotations.Nullable;

/**
 * What one Identity header says about its request. Nothing here is verified yet.
 *
 * @param input the bytes that the signature should cover
 * @param subject over whom the signer needs authority: the caller, or the party that diverted
 * @param signedAt Date or {@code iat}, in seconds
 * @param claims null for RFC 4474
 * @param call the unsigned fields that retransmissions and forks share, such as the From tag
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and copies would cost every call.
public record Assertion(
    IdentityAlgorithm algorithm,
    String certificateUrl,
    byte[] input,
    byte[] signature,
    Party subject,
    long signedAt,
    @Nullable Claims claims,
    String call) {

  public boolean is(PassportType type) {
    return claims != null && claims.type() == type;
  }

  /** Returns whether it vouches for the caller. */
  public boolean standsAlone() {
    return claims == null || claims.type().standsAlone();
  }
}
