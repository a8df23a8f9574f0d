package dev.proxychain.internal.chain1;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.AccountKey;
import dev.proxychain.Scheme;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.bytes.Hashes;
import java.nio.ByteBuffer;

/** The hash {@code H} of version 1, and each formula that uses it. */
public enum Version1Hash {
  MD5(Hashes.MD5, Scheme.PROXYCHAIN_V1_MD5),
  SHA_1(Hashes.SHA_1, Scheme.PROXYCHAIN_V1_SHA_1);

  /** At index 1 the response would be {@code tkA} itself, so chains end at 2. */
  public static final int MIN_INDEX = 2;

  private final Hashes hash;
  private final Scheme scheme;

  Version1Hash(Hashes hash, Scheme scheme) {
    this.hash = hash;
    this.scheme = scheme;
  }

  public Scheme scheme() {
    return scheme;
  }

  /** Returns {@code k1}. */
  public static byte[] accountKey(AccountKey key) {
    return Fields.of("pc1 account").hmacSha256(key.toByteArray());
  }

  /** Returns the length of a hash in bytes. */
  public int length() {
    return hash.length();
  }

  /** Returns {@code tkA} from {@code nda}, or {@code tkP} from {@code ndp}. */
  public byte[] temporaryKey(AccountKey key, Bytes16 nonce, String proxy) {
    return hash.hmac(accountKey(key), join(nonce, proxy));
  }

  public byte[] iterate(byte[] start, int times) {
    byte[] value = start;
    for (int n = 0; n < times; n++) {
      value = hash.hash(value);
    }
    return value;
  }

  public byte[] challengeHmac(byte[] sessionKey, Bytes16 nap, int index) {
    return hash.hmac(sessionKey, join(nap, Integer.toString(index)));
  }

  public byte[] answerHmac(byte[] sessionKey, String username, String canonicalUri, int index) {
    return hash.hmac(sessionKey, (username + canonicalUri + index).getBytes(UTF_8));
  }

  public Version1Credential issue(
      AccountKey key, String proxy, Bytes16 nda, Bytes16 ndp, int length) {
    byte[] anchor = iterate(temporaryKey(key, nda, proxy), length);
    return new Version1Credential(this, anchor, length, nda, ndp, temporaryKey(key, ndp, proxy));
  }

  private static byte[] join(Bytes16 nonce, String text) {
    byte[] tail = text.getBytes(UTF_8);
    return ByteBuffer.allocate(Bytes16.LENGTH + tail.length)
        .put(nonce.toByteArray())
        .put(tail)
        .array();
  }
}
