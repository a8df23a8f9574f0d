package dev.proxychain.internal.digest;

import dev.proxychain.DigestQop;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Digest credentials as a server reads them.
 *
 * @param name the user name as sent
 * @param qop null if there is none
 * @param count the nonce count; 0 without {@code qop}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and the array's contents never print.
public record DigestAnswer(
    String name, DigestInput input, @Nullable DigestQop qop, long count, byte[] response) {

  public static DigestAnswer parse(AuthHeader header, DigestHash hash) throws MalformedException {
    String name = header.name("username");
    String nonce = header.text("nonce");
    String uri = header.text("uri");
    byte[] response = header.bytes("response", hash.length());
    String qop = header.optional("qop");
    if (qop == null || qop.isEmpty()) {
      return new DigestAnswer(
          name, new DigestInput(hash, nonce, uri, "", "", ""), null, 0, response);
    }
    String count = header.text("nc");
    var input = new DigestInput(hash, nonce, uri, qop, count, header.text("cnonce"));
    return new DigestAnswer(name, input, parseQop(qop), parseCount(count), response);
  }

  private static DigestQop parseQop(String token) throws MalformedException {
    for (DigestQop qop : DigestQop.values()) {
      if (qop.token().equalsIgnoreCase(token)) {
        return qop;
      }
    }
    throw new MalformedException("Unknown qop");
  }

  // The RFC wants exactly eight digits; some phones leave out the leading zeros.
  private static long parseCount(String hex) throws MalformedException {
    boolean valid = !hex.isEmpty() && hex.length() <= 8;
    for (int at = 0; valid && at < hex.length(); at++) {
      valid = HexFormat.isHexDigit(hex.charAt(at));
    }
    if (!valid) {
      throw new MalformedException("The nc parameter is not 8 hexadecimal digits");
    }
    return HexFormat.fromHexDigitsToLong(hex);
  }
}
