package dev.proxychain.server.internal.migration;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Tells a file's encoding from its bytes. A file with no byte order mark is not left to a
 * statistical detector, which takes a few accents for another code page and so changes passwords.
 */
final class TextEncoding {
  static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private static final int SAMPLE = 512;
  private static final int BUFFER = 1 << 16;

  private static final ByteOrderMark[] MARKS = {
    ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE
  };

  private TextEncoding() {}

  /** Opens the file, past the byte order mark of this encoding. */
  static Reader open(Path file, Charset charset) throws IOException {
    ByteOrderMark mark =
        Stream.of(MARKS)
            .filter(one -> one.getCharsetName().equals(charset.name()))
            .findFirst()
            .orElse(ByteOrderMark.UTF_8);
    return new InputStreamReader(skipping(file, mark), charset);
  }

  private static BOMInputStream skipping(Path file, ByteOrderMark... marks) throws IOException {
    return BOMInputStream.builder()
        .setInputStream(Files.newInputStream(file))
        .setByteOrderMarks(marks)
        .get();
  }

  static Charset of(Path file) throws IOException {
    byte[] start;
    try (BOMInputStream in = skipping(file, MARKS)) {
      if (in.hasBOM()) {
        return Charset.forName(in.getBOMCharsetName());
      }
      start = in.readNBytes(SAMPLE);
    }
    String hex = HexFormat.of().formatHex(start);
    if (Stream.of("504b0304", "d0cf11e0", "1f8b").anyMatch(hex::startsWith)) {
      throw new Failure(file + " is a workbook or an archive. Save or unpack it as CSV.");
    }
    if (isMostlyZero(start, 1)) {
      return UTF_16LE;
    }
    if (isMostlyZero(start, 0)) {
      return UTF_16BE;
    }
    return eightBit(file);
  }

  // In UTF-16, every other byte of Latin text is zero.
  private static boolean isMostlyZero(byte[] bytes, int parity) {
    return IntStream.range(0, bytes.length).filter(i -> i % 2 == parity && bytes[i] == 0).count()
        > bytes.length / 4;
  }

  // All of the file counts: its only accent may be in the last password.
  private static Charset eightBit(Path file) throws IOException {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer bytes = ByteBuffer.allocate(BUFFER).flip();
    CharBuffer chars = CharBuffer.allocate(BUFFER);
    long line = 1;
    long utf8Line = 0;
    long otherLine = 0;
    try (ReadableByteChannel in = Files.newByteChannel(file)) {
      for (boolean end = false; !end || bytes.hasRemaining(); ) {
        if (bytes.remaining() < Integer.BYTES) {
          end = in.read(bytes.compact()) < 0;
          bytes.flip();
        }
        CoderResult result = decoder.decode(bytes, chars.clear(), end);
        for (int i = 0; i < chars.position(); i++) {
          line += chars.get(i) == '\n' ? 1 : 0;
          utf8Line = chars.get(i) > Byte.MAX_VALUE ? line : utf8Line;
        }
        if (result.isError()) {
          otherLine = line;
          bytes.position(bytes.position() + result.length());
        }
      }
    }
    if (utf8Line > 0 && otherLine > 0) {
      throw new Failure(
          ("%s mixes encodings: line %d looks like UTF-8, and line %d is not."
                  + " Save it as UTF-8, or name its encoding with --encoding.")
              .formatted(file, utf8Line, otherLine));
    }
    return otherLine > 0 ? WINDOWS_1252 : UTF_8;
  }
}
