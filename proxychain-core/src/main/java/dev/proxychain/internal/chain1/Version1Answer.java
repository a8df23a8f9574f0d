package dev.proxychain.internal.chain1;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.AuthHeaderWriter;
import dev.proxychain.internal.sip.MalformedException;
import org.jspecify.annotations.Nullable;

/**
 * A version 1 answer.
 *
 * @param nap the hello's, repeated so that the proxy can challenge again; the paper omits it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and the arrays' contents never print.
public record Version1Answer(
    String username, String proxy, int index, byte[] response, byte[] hmac, @Nullable Bytes16 nap) {

  /** Returns whether the header is an answer, whole or not, rather than a hello. */
  public static boolean isIn(AuthHeader header) {
    return header.has("i") || header.has("response") || header.has("hmac");
  }

  public static Version1Answer parse(AuthHeader header) throws MalformedException {
    // An answer does not name its hash; only the length tells.
    boolean sha1 = header.text("response").length() == 2 * Version1Hash.SHA_1.length();
    int length = (sha1 ? Version1Hash.SHA_1 : Version1Hash.MD5).length();
    return new Version1Answer(
        header.name("username"),
        header.name("realm"),
        (int) header.number("i", 1, ChainTerms.MAX_LENGTH),
        header.bytes("response", length),
        header.bytes("hmac", length),
        header.has("nap") ? header.bytes16("nap") : null);
  }

  public String encode() {
    var writer =
        new AuthHeaderWriter(AuthHeader.PC)
            .quoted("username", username)
            .quoted("realm", proxy)
            .quoted("i", index)
            .quoted("response", response)
            .quoted("hmac", hmac);
    if (nap != null) {
      writer.quoted("nap", nap);
    }
    return writer.toString();
  }
}
