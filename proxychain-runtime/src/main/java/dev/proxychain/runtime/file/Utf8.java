package dev.proxychain.runtime.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.apache.commons.io.input.BOMInputStream;

/** Turns what an operator wrote into text. */
public final class Utf8 {
  private Utf8() {}

  /**
   * Leaves out the byte order mark that some editors write.
   *
   * @throws CharacterCodingException if the bytes are not UTF-8
   */
  public static String decode(byte[] bytes) throws IOException {
    try (InputStream in = BOMInputStream.builder().setByteArray(bytes).get()) {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
    }
  }
}
