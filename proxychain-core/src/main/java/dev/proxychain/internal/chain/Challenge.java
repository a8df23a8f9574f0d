package dev.proxychain.internal.chain;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.AuthHeaderWriter;
import dev.proxychain.internal.sip.MalformedException;
import java.util.HexFormat;

/** Tells a user agent which chain to spend and from where, and proves the proxy to it. */
public record Challenge(
    String realm, String proxy, ChainTerms terms, long np, int index, Bytes16 hmac) {

  public static Challenge parse(AuthHeader header) throws MalformedException {
    header.number("v", Hello.VERSION, Hello.VERSION);
    int length = (int) header.number("l", 1, ChainTerms.MAX_LENGTH);
    return new Challenge(
        header.name("realm"),
        header.name("proxy"),
        new ChainTerms(header.bytes16("nda"), length, header.number("exp", 0, Long.MAX_VALUE)),
        header.bits("np", Long.BYTES),
        (int) header.number("i", 1, length),
        header.bytes16("hmac"));
  }

  static Bytes16 hmacFor(Bytes16 sessionKey, Bytes16 nap, long np, int index) {
    return Fields.of("pc2 challenge").bytes(nap).eightBytes(np).number(index).mac(sessionKey);
  }

  public boolean hmacFits(Bytes16 sessionKey, Bytes16 nap) {
    return hmac.equals(hmacFor(sessionKey, nap, np, index));
  }

  public String encode() {
    return new AuthHeaderWriter(AuthHeader.PC)
        .quoted("v", Hello.VERSION)
        .quoted("realm", realm)
        .quoted("proxy", proxy)
        .quoted("nda", terms.nda())
        .quoted("l", terms.length())
        .quoted("exp", terms.expiry())
        .quoted("np", HexFormat.of().toHexDigits(np))
        .quoted("i", index)
        .quoted("hmac", hmac)
        .toString();
  }
}
