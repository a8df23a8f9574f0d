package dev.proxychain.internal.bytes;

import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The JCA hashes, one instance per thread, because looking one up costs more than using it. */
// Each constant's thread-locals are caches with no state between calls.
@SuppressWarnings({"ImmutableEnumChecker", "ThreadLocalUsage"})
public enum Hashes {
  MD5("MD5", "HmacMD5", 16),
  SHA_1("SHA-1", "HmacSHA1", 20),
  SHA_256("SHA-256", "HmacSHA256", 32),
  SHA_512_256("SHA-512/256", "HmacSHA512/256", 32);

  private interface Lookup<T> {
    T find(String name) throws GeneralSecurityException;
  }

  private final ThreadLocal<MessageDigest> digests;
  private final ThreadLocal<Mac> macs;
  private final String macName;
  private final int length;

  Hashes(String digestName, String macName, int length) {
    this.digests = ThreadLocal.withInitial(() -> find(MessageDigest::getInstance, digestName));
    this.macs = ThreadLocal.withInitial(() -> find(Mac::getInstance, macName));
    this.macName = macName;
    this.length = length;
  }

  private static <T> T find(Lookup<T> lookup, String name) {
    try {
      return lookup.find(name);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("No JCA provider offers " + name, e);
    }
  }

  /** Returns the length of a hash in bytes. */
  public int length() {
    return length;
  }

  /** Returns this thread's digest, reset. Finish with it before calling other code that hashes. */
  public MessageDigest start() {
    MessageDigest digest = digests.get();
    digest.reset();
    return digest;
  }

  public byte[] hash(byte[] input) {
    return start().digest(input);
  }

  public byte[] hmac(byte[] key, byte[] input) {
    return startHmac(key).doFinal(input);
  }

  /** Returns an HMAC for one thread to use again and again with this key. */
  public Mac newHmac(byte[] key) {
    return withKey(find(Mac::getInstance, macName), key);
  }

  Mac startHmac(byte[] key) {
    return withKey(macs.get(), key);
  }

  private Mac withKey(Mac mac, byte[] key) {
    try {
      mac.init(new SecretKeySpec(key, macName));
    } catch (InvalidKeyException e) {
      throw new IllegalStateException(macName + " refused a key", e);
    }
    return mac;
  }
}
