package dev.proxychain.identity.internal.fetch;

import dev.proxychain.internal.sip.Syntax;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one HTTP/1.x response (RFC 9112) from a server that may be hostile. */
final class HttpResponse {
  // For the status lines, the headers and the chunk sizes together.
  private static final int MAX_FRAMING_BYTES = 32 << 10;
  private static final Pattern STATUS_LINE = Pattern.compile("HTTP/1\\.[01] (\\d{3})( .*)?");
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  private final InputStream in;
  private final Map<String, String> headers = new HashMap<>();
  private int framingBytes;
  private int status;

  HttpResponse(InputStream in) throws IOException {
    this.in = in;
    while (status < 200) {
      readHead();
    }
  }

  private void readHead() throws IOException {
    Matcher statusLine = STATUS_LINE.matcher(line());
    if (!statusLine.matches()) {
      throw new IOException("the answer is not HTTP");
    }
    status = Integer.parseInt(statusLine.group(1));
    headers.clear();
    for (String line = line(); !line.isEmpty(); line = line()) {
      int colon = line.indexOf(':');
      if (colon > 0) {
        headers.put(Syntax.lowerCase(line.substring(0, colon)), line.substring(colon + 1).trim());
      }
    }
  }

  /** Returns where a redirect leads, or null if this is none. */
  @Nullable String redirect() {
    return REDIRECTS.contains(status) ? headers.get("location") : null;
  }

  byte[] body(int maxBytes) throws IOException {
    if (status != 200) {
      throw new IOException("the server answered " + status);
    }
    if ("chunked".equalsIgnoreCase(headers.get("transfer-encoding"))) {
      return chunks(maxBytes);
    }
    String length = headers.get("content-length");
    if (length != null) {
      return exactly(size(length, 10), maxBytes);
    }
    byte[] body = in.readNBytes(maxBytes);
    if (in.read() >= 0) {
      throw tooLarge();
    }
    return body;
  }

  private byte[] chunks(int maxBytes) throws IOException {
    var body = new ByteArrayOutputStream();
    for (long size = chunkSize(); size > 0; size = chunkSize()) {
      body.writeBytes(exactly(size, maxBytes - body.size()));
      if (!line().isEmpty()) {
        throw new IOException("a chunk is longer than it says");
      }
    }
    return body.toByteArray();
  }

  private long chunkSize() throws IOException {
    return size(line().split(";", 2)[0].trim(), 16);
  }

  private static long size(String text, int radix) throws IOException {
    try {
      return Integer.toUnsignedLong(Integer.parseUnsignedInt(text, radix));
    } catch (NumberFormatException e) {
      throw new IOException("the answer has a malformed length", e);
    }
  }

  private byte[] exactly(long size, int room) throws IOException {
    if (size > room) {
      throw tooLarge();
    }
    byte[] bytes = in.readNBytes((int) size);
    if (bytes.length < size) {
      throw cutShort();
    }
    return bytes;
  }

  private String line() throws IOException {
    var line = new StringBuilder();
    for (int next = in.read(); ; next = in.read()) {
      if (next < 0) {
        throw cutShort();
      }
      if (++framingBytes > MAX_FRAMING_BYTES) {
        throw tooLarge();
      }
      if (next == '\n') {
        return line.toString().stripTrailing();
      }
      line.append((char) next);
    }
  }

  private static IOException tooLarge() {
    return new IOException("the answer is too large");
  }

  private static IOException cutShort() {
    return new EOFException("the answer was cut short");
  }
}
