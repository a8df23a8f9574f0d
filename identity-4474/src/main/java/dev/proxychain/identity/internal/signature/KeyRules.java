package dev.proxychain.identity.internal.signature;

import dev.proxychain.identity.IdentityAlgorithm;
import java.math.BigInteger;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import org.bouncycastle.crypto.ec.CustomNamedCurves;

/** Which keys go with which algorithm, and which are strong enough. */
public final class KeyRules {
  static final BigInteger P256_ORDER = CustomNamedCurves.getByName("secp256r1").getN();

  private static final int MIN_RSA_BITS = 2048;
  private static final int MIN_WEAK_RSA_BITS = 1024;
  private static final int MIN_CURVE_BITS = 224;
  private static final int MIN_WEAK_CURVE_BITS = 160;

  private KeyRules() {}

  public static void requireFit(Key key, IdentityAlgorithm algorithm) throws InvalidKeyException {
    if (!(key instanceof RSAKey || key instanceof ECKey)) {
      throw new InvalidKeyException(
          "The key is neither RSA nor EC, or hides its size. For an HSM key, give its certificate");
    }
    switch (algorithm) {
      case RSA_SHA1, RSA_SHA256 ->
          require(key instanceof RSAKey, algorithm.token() + " needs an RSA key");
      case ECC_SHA1, ECC_SHA256 ->
          require(key instanceof ECKey, algorithm.token() + " needs an EC key");
      case ES256 ->
          require(
              key instanceof ECKey ec && ec.getParams().getOrder().equals(P256_ORDER),
              "ES256 needs a key on the curve P-256 (RFC 7518 section 3.4)");
    }
  }

  public static void requireStrength(Key key, boolean allowWeak) throws InvalidKeyException {
    if (key instanceof RSAKey rsa) {
      requireBits("RSA", rsa.getModulus().bitLength(), MIN_RSA_BITS, MIN_WEAK_RSA_BITS, allowWeak);
    } else if (key instanceof ECKey ec) {
      int bits = ec.getParams().getCurve().getField().getFieldSize();
      requireBits("EC", bits, MIN_CURVE_BITS, MIN_WEAK_CURVE_BITS, allowWeak);
    } else {
      require(key.getAlgorithm().startsWith("Ed"), "The key is neither RSA, EC nor EdDSA");
    }
  }

  private static void requireBits(String type, int bits, int strong, int weak, boolean allowWeak)
      throws InvalidKeyException {
    if (bits < (allowWeak ? weak : strong)) {
      throw new InvalidKeyException(
          "An %s key of %d bits is too weak. Use at least %d%s"
              .formatted(type, bits, strong, bits >= weak ? ", or allow weak keys" : ""));
    }
  }

  private static void require(boolean condition, String problem) throws InvalidKeyException {
    if (!condition) {
      throw new InvalidKeyException(problem);
    }
  }
}
