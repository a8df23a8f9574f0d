package dev.proxychain.server.internal.account;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.runtime.Failure;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The key that a deployment keeps outside its database. Thread-safe.
 *
 * <p>An account's secrets are stored as a format byte, a random nonce, and their AES-256-GCM
 * encryption. The account's id and sources are authenticated with them. So they cannot be moved to
 * another row or network, and a server that knows no sources cannot issue for such an account.
 */
public final class MasterKey {
  private static final int LENGTH = 32;
  private static final byte FORMAT = 1;
  private static final int NONCE_LENGTH = 12;
  private static final int HEADER_LENGTH = 1 + NONCE_LENGTH;
  private static final int TAG_LENGTH = 16;
  private static final SecureRandom random = new SecureRandom();
  private static final ThreadLocal<Cipher> ciphers = ThreadLocal.withInitial(MasterKey::newCipher);

  private final byte[] bytes;
  private final SecretKeySpec accountsKey;

  private MasterKey(byte[] bytes) {
    this.bytes = bytes;
    this.accountsKey = new SecretKeySpec(derive(Fields.of("accounts")), "AES");
  }

  public static MasterKey generate() {
    byte[] bytes = new byte[LENGTH];
    random.nextBytes(bytes);
    return new MasterKey(bytes);
  }

  public static MasterKey fromHex(String hex) {
    if (hex.length() != 2 * LENGTH || !hex.chars().allMatch(HexFormat::isHexDigit)) {
      throw new Failure("The master key is not 64 hexadecimal digits. Restore it from a backup.");
    }
    return new MasterKey(HexFormat.of().parseHex(hex));
  }

  public String toHex() {
    return HexFormat.of().formatHex(bytes);
  }

  /** Returns 32 bytes that are of use for this purpose alone. */
  public byte[] derive(Fields purpose) {
    return purpose.hmacSha256(bytes);
  }

  byte[] seal(String accountId, String sources, Secrets secrets) {
    byte[] plain = secrets.encode();
    byte[] header = new byte[HEADER_LENGTH];
    random.nextBytes(header);
    header[0] = FORMAT;
    byte[] sealed = Arrays.copyOf(header, HEADER_LENGTH + plain.length + TAG_LENGTH);
    try {
      start(Cipher.ENCRYPT_MODE, header, accountId, sources)
          .doFinal(plain, 0, plain.length, sealed, HEADER_LENGTH);
      return sealed;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM refused to encrypt", e);
    }
  }

  /** Returns the secrets, or nothing if they were altered or are another user's. */
  Optional<Secrets> open(String accountId, String sources, byte[] sealed) {
    if (sealed.length < HEADER_LENGTH + TAG_LENGTH || sealed[0] != FORMAT) {
      return Optional.empty();
    }
    try {
      Cipher cipher = start(Cipher.DECRYPT_MODE, sealed, accountId, sources);
      return Optional.of(
          Secrets.decode(cipher.doFinal(sealed, HEADER_LENGTH, sealed.length - HEADER_LENGTH)));
    } catch (GeneralSecurityException altered) {
      return Optional.empty();
    }
  }

  private Cipher start(int mode, byte[] header, String accountId, String sources)
      throws GeneralSecurityException {
    Cipher cipher = ciphers.get();
    cipher.init(
        mode, accountsKey, new GCMParameterSpec(TAG_LENGTH * Byte.SIZE, header, 1, NONCE_LENGTH));
    cipher.updateAAD((sources.isEmpty() ? accountId : accountId + "\n" + sources).getBytes(UTF_8));
    return cipher;
  }

  private static Cipher newCipher() {
    try {
      return Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("No JCA provider offers AES-GCM", e);
    }
  }

  @Override
  public String toString() {
    return "MasterKey[<redacted>]";
  }
}
