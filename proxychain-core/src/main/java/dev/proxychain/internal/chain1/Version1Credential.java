package dev.proxychain.internal.chain1;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.ChainTerms;

/**
 * The paper's five-tuple.
 *
 * @param anchor {@code H^l(tkA)}
 * @param sessionKey {@code tkP}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and the arrays' contents never print.
public record Version1Credential(
    Version1Hash hash, byte[] anchor, int length, Bytes16 nda, Bytes16 ndp, byte[] sessionKey) {

  public Version1Credential {
    if (length < Version1Hash.MIN_INDEX
        || length > ChainTerms.MAX_LENGTH
        || anchor.length != hash.length()
        || sessionKey.length != hash.length()) {
      throw new IllegalArgumentException("Not a version 1 credential");
    }
  }
}
