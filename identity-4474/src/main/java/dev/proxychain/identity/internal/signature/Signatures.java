package dev.proxychain.identity.internal.signature;

import dev.proxychain.identity.IdentityAlgorithm;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.ProviderException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/**
 * One key in one provider. The key is converted once and engines are reused, since providers keep
 * their precomputed tables in both. Thread-safe.
 */
public final class Signatures {
  /** Not registered with the JVM, so the application's own choice of providers is untouched. */
  public static final Provider BOUNCY_CASTLE = new BouncyCastleProvider();

  private final IdentityAlgorithm algorithm;
  private final Provider provider;
  private final Key key;
  // Never longer than the number of threads that have used this key at the same moment.
  private final Queue<Signature> idle = new ConcurrentLinkedQueue<>();

  private Signatures(IdentityAlgorithm algorithm, Key key, Provider provider)
      throws GeneralSecurityException {
    this.algorithm = algorithm;
    this.provider = provider;
    this.key = nativeForm(key, provider);
    idle.add(newEngine());
  }

  public static List<Provider> defaultProviders() {
    return List.of(BOUNCY_CASTLE);
  }

  public static Signatures signing(
      IdentityAlgorithm algorithm, PrivateKey key, List<Provider> providers)
      throws InvalidKeyException {
    return inFirstThatFits(algorithm, key, providers);
  }

  public static Signatures verifying(
      IdentityAlgorithm algorithm, PublicKey key, List<Provider> providers)
      throws InvalidKeyException {
    return inFirstThatFits(algorithm, key, providers);
  }

  private static Signatures inFirstThatFits(
      IdentityAlgorithm algorithm, Key key, List<Provider> providers) throws InvalidKeyException {
    var none =
        new InvalidKeyException(
            "None of the providers %s can use this key for %s. Choose another provider"
                .formatted(providers.stream().map(Provider::getName).toList(), algorithm.token()));
    for (Provider provider : providers) {
      try {
        var signatures = new Signatures(algorithm, key, provider);
        signatures.tryOut();
        return signatures;
      } catch (GeneralSecurityException | RuntimeException e) {
        none.addSuppressed(e);
      }
    }
    throw none;
  }

  /** Some providers take a key on any curve, and object only when it is used. */
  private void tryOut() throws GeneralSecurityException {
    if (key instanceof PrivateKey) {
      sign(new byte[1]);
    } else if (key.getAlgorithm().startsWith("EC")) {
      byte[] smallestSignature = {0x30, 6, 2, 1, 1, 2, 1, 1};
      if (newEngine().verify(smallestSignature)) {
        throw new ProviderException("The provider accepts a made-up signature");
      }
    }
  }

  private static Key nativeForm(Key key, Provider provider) throws InvalidKeyException {
    if (key.getFormat() == null) {
      return key; // A handle to a key in hardware.
    }
    try {
      String type = key.getAlgorithm().startsWith("EC") ? "EC" : key.getAlgorithm();
      return KeyFactory.getInstance(type, provider).translateKey(key);
    } catch (NoSuchAlgorithmException e) {
      return key;
    }
  }

  public static String jcaName(IdentityAlgorithm algorithm) {
    return switch (algorithm) {
      case RSA_SHA1 -> "SHA1withRSA";
      case RSA_SHA256 -> "SHA256withRSA";
      case ECC_SHA1 -> "SHA1withECDSA";
      case ECC_SHA256, ES256 -> "SHA256withECDSA";
    };
  }

  public byte[] sign(byte[] input) throws GeneralSecurityException {
    Signature engine = borrow();
    engine.update(input);
    byte[] signature = engine.sign();
    idle.add(engine);
    return algorithm == IdentityAlgorithm.ES256 ? Es256Encoding.fromDer(signature) : signature;
  }

  public boolean verify(byte[] input, byte[] signature) throws GeneralSecurityException {
    try {
      byte[] encoded =
          algorithm == IdentityAlgorithm.ES256 ? Es256Encoding.toDer(signature) : signature;
      Signature engine = borrow();
      engine.update(input);
      boolean valid = engine.verify(encoded);
      // Not every provider resets an engine that has failed.
      if (valid) {
        idle.add(engine);
      }
      return valid;
    } catch (SignatureException malformed) {
      return false;
    }
  }

  private Signature borrow() throws GeneralSecurityException {
    Signature engine = idle.poll();
    return engine != null ? engine : newEngine();
  }

  private Signature newEngine() throws GeneralSecurityException {
    Signature engine = Signature.getInstance(jcaName(algorithm), provider);
    if (key instanceof PrivateKey privateKey) {
      engine.initSign(privateKey);
    } else {
      engine.initVerify((PublicKey) key);
    }
    return engine;
  }
}
