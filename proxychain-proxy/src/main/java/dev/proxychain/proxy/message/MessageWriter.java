package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Puts a message together from text and from slices of other messages. */
final class MessageWriter {
  private byte[] buffer;
  private int size;

  MessageWriter(int expectedSize) {
    this.buffer = new byte[expectedSize];
  }

  MessageWriter bytes(byte[] source, int start, int end) {
    int at = reserve(end - start);
    System.arraycopy(source, start, buffer, at, end - start);
    return this;
  }

  MessageWriter text(String text) {
    byte[] encoded = text.replace('\uFFFD', '?').getBytes(UTF_8);
    return bytes(encoded, 0, encoded.length);
  }

  MessageWriter endLine() {
    int at = reserve(HeaderTable.LINE_END);
    buffer[at] = '\r';
    buffer[at + 1] = '\n';
    return this;
  }

  /** Copies a header as it was written, without its line end. */
  MessageWriter header(HeaderTable headers, int index) {
    return bytes(headers.bytes(), headers.start(index), headers.end(index));
  }

  /** Copies the first header of this name, if there is one. */
  MessageWriter first(HeaderTable headers, HeaderName name) {
    int index = headers.indexOf(name, 0);
    return index < 0 ? this : header(headers, index).endLine();
  }

  MessageWriter all(HeaderTable headers, HeaderName name) {
    for (int at = headers.indexOf(name, 0); at >= 0; at = headers.indexOf(name, at + 1)) {
      header(headers, at).endLine();
    }
    return this;
  }

  /** Ends a message that has no body. */
  byte[] withoutBody() {
    return text("Content-Length: 0\r\n\r\n").toBytes();
  }

  byte[] toBytes() {
    return size == buffer.length ? buffer : Arrays.copyOf(buffer, size);
  }

  private int reserve(int length) {
    int at = size;
    size += length;
    if (size > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(size, 2 * buffer.length));
    }
    return at;
  }
}
