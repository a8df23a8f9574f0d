package dev.proxychain.server.internal.account;

import dev.proxychain.AccountKey;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Ha1Set;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an account authenticates with. It holds only what its allowed schemes need.
 *
 * @param key null if the account does not allow Proxychain
 * @param ha1 empty if the account does not allow Digest
 */
public record Secrets(@Nullable AccountKey key, Ha1Set ha1) {
  /** Those of an account that is known by its address. */
  public static final Secrets NONE = new Secrets(null, Ha1Set.EMPTY);

  private static final int HAS_KEY = 0x80;
  private static final int KEY_LENGTH = 32;
  private static final List<Ha1Kind> KINDS = List.of(Ha1Kind.values());

  public boolean isNone() {
    return key == null && ha1.isEmpty();
  }

  public static Secrets fromPassword(String username, String realm, String password) {
    if (password.isEmpty()) {
      throw new IllegalArgumentException("An empty password would admit anyone. Choose one");
    }
    return fromHa1(Ha1Set.fromPassword(username, realm, password));
  }

  /** Allows Digest with these values and, if the one for MD5 is among them, Proxychain. */
  public static Secrets fromHa1(Ha1Set ha1) {
    byte[] md5 = ha1.get(Ha1Kind.MD5);
    return new Secrets(md5 == null ? null : AccountKey.fromHa1(HexFormat.of().formatHex(md5)), ha1);
  }

  public static Secrets fromKey(AccountKey key) {
    return new Secrets(key, Ha1Set.EMPTY);
  }

  public Set<AllowedScheme> schemes() {
    Set<AllowedScheme> schemes = EnumSet.noneOf(AllowedScheme.class);
    if (key != null) {
      schemes.add(AllowedScheme.PC);
    }
    if (!ha1.isEmpty()) {
      schemes.add(AllowedScheme.DIGEST);
    }
    return schemes;
  }

  public Secrets allowingOnly(Set<AllowedScheme> schemes) {
    var allowed =
        new Secrets(
            schemes.contains(AllowedScheme.PC) ? key : null,
            schemes.contains(AllowedScheme.DIGEST) ? ha1 : Ha1Set.EMPTY);
    if (allowed.isNone()) {
      throw new IllegalArgumentException(
          "An account must allow a scheme. Allow pc, digest or both");
    }
    return allowed;
  }

  /** Returns a byte that says what is present, then the key, then each HA1 in its kind's order. */
  byte[] encode() {
    var out = new ByteArrayOutputStream();
    int present = key == null ? 0 : HAS_KEY;
    out.write(0);
    if (key != null) {
      out.writeBytes(key.toByteArray());
    }
    for (Ha1Kind kind : KINDS) {
      byte[] value = ha1.get(kind);
      if (value != null) {
        present |= kind.bit();
        out.writeBytes(value);
      }
    }
    byte[] encoded = out.toByteArray();
    encoded[0] = (byte) present;
    return encoded;
  }

  static Secrets decode(byte[] encoded) {
    ByteBuffer in = ByteBuffer.wrap(encoded);
    int present = in.get();
    AccountKey key =
        (present & HAS_KEY) == 0 ? null : AccountKey.fromByteArray(take(in, KEY_LENGTH));
    Ha1Set ha1 = Ha1Set.EMPTY;
    for (Ha1Kind kind : KINDS) {
      if ((present & kind.bit()) != 0) {
        ha1 = ha1.with(kind, take(in, kind.hash().length()));
      }
    }
    return new Secrets(key, ha1);
  }

  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Secrets that && MessageDigest.isEqual(encode(), that.encode());
  }

  @Override
  public int hashCode() {
    return schemes().hashCode();
  }
}
