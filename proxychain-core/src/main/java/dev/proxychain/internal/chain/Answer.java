package dev.proxychain.internal.chain;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import java.util.HexFormat;

/**
 * Spends one index on one request. It starts with a hello, so that a proxy which cannot accept the
 * index can challenge instead.
 *
 * @param response {@code x[index - 1]}
 */
public record Answer(Hello hello, long np, int index, Bytes16 response, Bytes16 hmac) {

  /** Returns whether the header is an answer, whole or not, rather than a bare hello. */
  public static boolean isIn(AuthHeader header) {
    return header.has("np") || header.has("i") || header.has("response") || header.has("hmac");
  }

  public static Answer parse(AuthHeader header) throws MalformedException {
    return new Answer(
        Hello.parse(header),
        header.bits("np", Long.BYTES),
        (int) header.number("i", 1, ChainTerms.MAX_LENGTH),
        header.bytes16("response"),
        header.bytes16("hmac"));
  }

  public static Bytes16 hmacFor(Bytes16 sessionKey, long np, int index, byte[] binding) {
    return Fields.of("pc2 request").eightBytes(np).number(index).bytes(binding).mac(sessionKey);
  }

  public String encode() {
    return hello
        .write()
        .quoted("np", HexFormat.of().toHexDigits(np))
        .quoted("i", index)
        .quoted("response", response)
        .quoted("hmac", hmac)
        .toString();
  }
}
