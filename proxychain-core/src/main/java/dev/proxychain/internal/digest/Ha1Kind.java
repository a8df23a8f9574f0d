package dev.proxychain.internal.digest;

/** The HA1 values that an account can have: one per hash and per form of its name. */
public enum Ha1Kind {
  MD5(DigestHash.MD5, false, 0x01),
  MD5_WITH_REALM(DigestHash.MD5, true, 0x02),
  SHA_256(DigestHash.SHA_256, false, 0x04),
  SHA_256_WITH_REALM(DigestHash.SHA_256, true, 0x08),
  SHA_512_256(DigestHash.SHA_512_256, false, 0x10),
  SHA_512_256_WITH_REALM(DigestHash.SHA_512_256, true, 0x20);

  private final DigestHash hash;
  private final boolean withRealm;
  private final int bit;

  Ha1Kind(DigestHash hash, boolean withRealm, int bit) {
    this.hash = hash;
    this.withRealm = withRealm;
    this.bit = bit;
  }

  public static Ha1Kind of(DigestHash hash, boolean withRealm) {
    return switch (hash) {
      case MD5 -> withRealm ? MD5_WITH_REALM : MD5;
      case SHA_256 -> withRealm ? SHA_256_WITH_REALM : SHA_256;
      case SHA_512_256 -> withRealm ? SHA_512_256_WITH_REALM : SHA_512_256;
    };
  }

  public DigestHash hash() {
    return hash;
  }

  /** Returns whether the name is {@code user@realm} rather than {@code user}. */
  public boolean withRealm() {
    return withRealm;
  }

  /** Returns this kind's bit in stored and transmitted masks, which never changes. */
  public int bit() {
    return bit;
  }
}
