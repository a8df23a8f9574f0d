package dev.proxychain.internal.chain;

import dev.proxychain.internal.bytes.Bytes16;

/**
 * What a proxy is given for one user.
 *
 * @param anchor {@code x[l]}
 * @param sessionKey {@code tkP}
 * @param helloKey {@code kH}
 */
public record ChainCredential(
    ChainTerms terms, Bytes16 anchor, Bytes16 sessionKey, Bytes16 helloKey) {}
