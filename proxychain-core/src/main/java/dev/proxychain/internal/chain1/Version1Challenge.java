package dev.proxychain.internal.chain1;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.AuthHeaderWriter;
import dev.proxychain.internal.sip.MalformedException;

/** A version 1 challenge. The proxy's name travels as {@code realm}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and the arrays' contents never print.
public record Version1Challenge(
    Version1Hash hash, String proxy, int index, Bytes16 nda, Bytes16 ndp, byte[] hmac) {
  private static final String SHA_1_NAME = "SHA-1";

  public static Version1Challenge parse(AuthHeader header) throws MalformedException {
    Version1Hash hash = hashOf(header);
    return new Version1Challenge(
        hash,
        header.name("realm"),
        (int) header.number("i", Version1Hash.MIN_INDEX, ChainTerms.MAX_LENGTH),
        header.bytes16("nda"),
        header.bytes16("ndp"),
        header.bytes("hmac", hash.length()));
  }

  private static Version1Hash hashOf(AuthHeader header) throws MalformedException {
    String algorithm = header.optional("algorithm");
    if (algorithm == null || algorithm.equalsIgnoreCase("MD5")) {
      return Version1Hash.MD5;
    }
    if (algorithm.equalsIgnoreCase(SHA_1_NAME)) {
      return Version1Hash.SHA_1;
    }
    throw new MalformedException("Unknown algorithm");
  }

  public String encode() {
    var writer =
        new AuthHeaderWriter(AuthHeader.PC)
            .quoted("realm", proxy)
            .quoted("i", index)
            .quoted("nda", nda)
            .quoted("ndp", ndp)
            .quoted("hmac", hmac);
    if (hash == Version1Hash.SHA_1) {
      writer.quoted("algorithm", SHA_1_NAME);
    }
    return writer.toString();
  }
}
