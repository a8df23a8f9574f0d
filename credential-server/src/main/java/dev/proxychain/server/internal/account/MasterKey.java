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
  private final SecretKeySpec messagesKey;

  private MasterKey(byte[] bytes) {
    this.bytes = bytes;
    this.accountsKey = new SecretKeySpec(derive(Fields.of("accounts")), "AES");
    this.messagesKey = new SecretKeySpec(derive(Fields.of("messages")), "AES");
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
    return encrypt(accountsKey, contextOf(accountId, sources), secrets.encode());
  }

  /** Returns the secrets, or nothing if they were altered or are another user's. */
  Optional<Secrets> open(String accountId, String sources, byte[] sealed) {
    return decrypt(accountsKey, contextOf(accountId, sources), sealed).map(Secrets::decode);
  }

  private static String contextOf(String accountId, String sources) {
    return sources.isEmpty() ? accountId : accountId + "\n" + sources;
  }

  /** Seals what one server tells another, in the same way and under a key of its own. */
  public byte[] sealMessage(String envelope, byte[] message) {
    return encrypt(messagesKey, envelope, message);
  }

  /** Returns the message, or nothing if it or its envelope was altered. */
  public Optional<byte[]> openMessage(String envelope, byte[] sealed) {
    return decrypt(messagesKey, envelope, sealed);
  }

  private static byte[] encrypt(SecretKeySpec key, String context, byte[] plain) {
    byte[] header = new byte[HEADER_LENGTH];
    random.nextBytes(header);
    header[0] = FORMAT;
    byte[] sealed = Arrays.copyOf(header, HEADER_LENGTH + plain.length + TAG_LENGTH);
    try {
      start(Cipher.ENCRYPT_MODE, key, header, context)
          .doFinal(plain, 0, plain.length, sealed, HEADER_LENGTH);
      return sealed;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM refused to encrypt", e);
    }
  }

  private static Optional<byte[]> decrypt(SecretKeySpec key, String context, byte[] sealed) {
    if (sealed.length < HEADER_LENGTH + TAG_LENGTH || sealed[0] != FORMAT) {
      return Optional.empty();
    }
    try {
      Cipher cipher = start(Cipher.DECRYPT_MODE, key, sealed, context);
      return Optional.of(cipher.doFinal(sealed, HEADER_LENGTH, sealed.length - HEADER_LENGTH));
    } catch (GeneralSecurityException altered) {
      return Optional.empty();
    }
  }

  private static Cipher start(int mode, SecretKeySpec key, byte[] header, String context)
      throws GeneralSecurityException {
    Cipher cipher = ciphers.get();
    cipher.init(mode, key, new GCMParameterSpec(TAG_LENGTH * Byte.SIZE, header, 1, NONCE_LENGTH));
    cipher.updateAAD(context.getBytes(UTF_8));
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
