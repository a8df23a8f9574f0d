package dev.proxychain.client.internal.backup;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.bundle.ProxySecret;
import dev.proxychain.internal.bytes.Bytes16;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES-256-GCM under one file's key. A block's nonce is its offset, so no block can be moved. Not
 * thread-safe.
 */
final class BlockCipher {
  static final int TAG_LENGTH = 16;
  static final byte[] NO_CONTEXT = new byte[0];

  private final SecretKeySpec key;
  private final Cipher cipher;

  BlockCipher(ProxySecret secret, Bytes16 salt) {
    this.key = new SecretKeySpec(secret.deriveKey("backup " + salt.toHex()), "AES");
    try {
      this.cipher = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("No JCA provider offers AES-GCM", e);
    }
  }

  byte[] seal(long offset, byte[] context, byte[] plain) {
    try {
      return run(Cipher.ENCRYPT_MODE, offset, context, plain);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("AES-GCM failed", e);
    }
  }

  /**
   * @throws IllegalArgumentException if the block is not as it was sealed
   */
  byte[] open(long offset, byte[] context, byte[] sealed) {
    Input.require(sealed.length >= TAG_LENGTH, "a block is cut short");
    try {
      return run(Cipher.DECRYPT_MODE, offset, context, sealed);
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException("a block fails its check", e);
    }
  }

  private byte[] run(int mode, long offset, byte[] context, byte[] input)
      throws GeneralSecurityException {
    byte[] nonce = ByteBuffer.allocate(12).putInt(0).putLong(offset).array();
    cipher.init(mode, key, new GCMParameterSpec(8 * TAG_LENGTH, nonce));
    cipher.updateAAD(context);
    return cipher.doFinal(input);
  }
}
