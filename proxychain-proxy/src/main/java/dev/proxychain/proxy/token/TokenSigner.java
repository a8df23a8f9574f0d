package dev.proxychain.proxy.token;

import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.bytes.Hashes;
import dev.proxychain.internal.sip.Syntax;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * Turns a few bytes into a token that only this proxy can have made. A token is its kind, which
 * ends in a version, and then the bytes and their MAC in Base64.
 */
final class TokenSigner {
  private static final int MAC_BYTES = 12;
  private static final int USUAL_INPUT_BYTES = 192;
  private static final int MIN_KEY_BYTES = 16;

  // Setting the key costs as much as a MAC, so each thread keeps one that has it.
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<Mac> macs;

  private final byte[] markKey;

  TokenSigner(byte[] key) {
    if (key.length < MIN_KEY_BYTES) {
      throw new IllegalArgumentException("A token key has at least 16 bytes");
    }
    byte[] copy = key.clone();
    this.macs = ThreadLocal.withInitial(() -> Hashes.SHA_256.newHmac(copy));
    this.markKey = Fields.of("marks").mac(copy).toByteArray();
  }

  /**
   * Returns a token for what has been written to the buffer.
   *
   * @param context text that the token is valid for, but does not carry
   */
  String sign(String kind, ByteBuffer written, String... context) {
    byte[] content = new byte[written.position()];
    written.get(0, content);
    byte[] token = Arrays.copyOf(content, content.length + MAC_BYTES);
    System.arraycopy(mac(kind, content, context), 0, token, content.length, MAC_BYTES);
    return kind + Base64.getUrlEncoder().withoutPadding().encodeToString(token);
  }

  /** Returns a token's content, or null unless we made it, of this kind and for this context. */
  @Nullable ByteBuffer verify(String kind, String token, String... context) {
    ByteBuffer decoded = decode(kind, token);
    if (decoded == null) {
      return null;
    }
    byte[] bytes = new byte[decoded.remaining()];
    decoded.get(bytes);
    int length = bytes.length - MAC_BYTES;
    if (length < 0) {
      return null;
    }
    byte[] content = Arrays.copyOf(bytes, length);
    byte[] expected = Arrays.copyOf(mac(kind, content, context), MAC_BYTES);
    return MessageDigest.isEqual(expected, Arrays.copyOfRange(bytes, length, bytes.length))
        ? ByteBuffer.wrap(content)
        : null;
  }

  /** Returns the bytes that follow the kind, unchecked, or null if it is of another form. */
  static @Nullable ByteBuffer decode(String kind, String token) {
    try {
      return token.startsWith(kind)
          ? ByteBuffer.wrap(Base64.getUrlDecoder().decode(token.substring(kind.length())))
          : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  /** Returns whether the text starts as a token of this family does, in any version. */
  static boolean isOfFamily(String text, String family) {
    int at = family.length();
    while (at < text.length() && Syntax.isDigit(text.charAt(at))) {
      at++;
    }
    return text.startsWith(family) && at > family.length() && text.startsWith("-", at);
  }

  /** Returns a short hash that nobody else can compute, and so nobody can aim a collision at. */
  long mark(String label, String... text) {
    return mark(label, new byte[0], text);
  }

  long mark(String label, byte[] content, String... text) {
    return fields(label, content, text).sipHash(markKey);
  }

  private byte[] mac(String label, byte[] content, String... context) {
    return fields(label, content, context).mac(macs.get());
  }

  private static Fields fields(String label, byte[] content, String... context) {
    Fields fields = Fields.ofSize(USUAL_INPUT_BYTES).text(label).bytes(content);
    for (String text : context) {
      fields.text(text);
    }
    return fields;
  }
}
