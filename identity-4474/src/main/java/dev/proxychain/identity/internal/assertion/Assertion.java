package dev.proxychain.identity.internal.assertion;

import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.Shaken;
import org.jspecify.annotations.Nullable;

/**
 * What one Identity header says about its request. Nothing here is verified yet.
 *
 * @param input the bytes that the signature should cover
 * @param signedAt Date or {@code iat}, in seconds
 * @param call the unsigned fields that retransmissions and forks share, such as the From tag
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and copies would cost every call.
public record Assertion(
    IdentityAlgorithm algorithm,
    String certificateUrl,
    byte[] input,
    byte[] signature,
    Party caller,
    long signedAt,
    @Nullable Shaken shaken,
    String call) {}
