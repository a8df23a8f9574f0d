package dev.proxychain.client.internal.bundle;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.internal.bytes.Fields;
import java.security.MessageDigest;

/** The 32 random bytes that stay with a proxy when its certificate is renewed. Never prints. */
public final class ProxySecret {
  public static final int LENGTH = 32;

  private final byte[] bytes;

  public ProxySecret(byte[] bytes) {
    Input.require(bytes.length == LENGTH, "a proxy's secret is 32 bytes");
    this.bytes = bytes.clone();
  }

  /** Returns 32 bytes that tell nothing about the key of any other label. */
  public byte[] deriveKey(String label) {
    return Fields.of("pc bundle key").text(label).hmacSha256(bytes);
  }

  public byte[] toByteArray() {
    return bytes.clone();
  }

  public boolean isSameAs(ProxySecret other) {
    return MessageDigest.isEqual(bytes, other.bytes);
  }

  @Override
  public String toString() {
    return "ProxySecret[<redacted>]";
  }
}
