package dev.proxychain.identity.internal.signature;

import java.io.IOException;
import java.math.BigInteger;
import java.security.SignatureException;
import org.bouncycastle.crypto.signers.PlainDSAEncoding;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;

/** JWS wants r and s side by side, and DER is the one form that every provider has. */
final class Es256Encoding {
  private static final int INTEGER_BYTES = 32;

  private Es256Encoding() {}

  /** Converts a stranger's signature, which must be in range. */
  static byte[] toDer(byte[] plain) throws SignatureException {
    try {
      BigInteger[] pair = PlainDSAEncoding.INSTANCE.decode(KeyRules.P256_ORDER, plain);
      return StandardDSAEncoding.INSTANCE.encode(KeyRules.P256_ORDER, pair[0], pair[1]);
    } catch (IOException | IllegalArgumentException e) {
      throw new SignatureException("Not a P-256 signature", e);
    }
  }

  /**
   * Converts our own provider's signature. It is a sequence of two integers with one-byte lengths,
   * and a general parser would be a large part of what signing costs beyond the provider.
   */
  static byte[] fromDer(byte[] der) {
    byte[] plain = new byte[2 * INTEGER_BYTES];
    int end = 2;
    for (int filled = INTEGER_BYTES; filled <= plain.length; filled += INTEGER_BYTES) {
      int length = der[end + 1];
      end += 2 + length;
      // An integer may be shorter, or longer by a leading zero.
      int kept = Math.min(length, INTEGER_BYTES);
      System.arraycopy(der, end - kept, plain, filled - kept, kept);
    }
    return plain;
  }
}
