package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.internal.sip.CompactNames;
import dev.proxychain.runtime.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A SIP request in a file. Its body is all that follows the empty line, byte for byte; its headers
 * may end in LF alone, as an editor leaves them.
 */
final class RequestFile implements RequestView {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern REQUEST_LINE = Pattern.compile("(\\S+) (\\S+) SIP/2\\.0");
  private static final Pattern END_OF_HEADERS = Pattern.compile("\r?\n(\r?\n|\\z)|\\z");
  private static final Pattern END_OF_HEADER = Pattern.compile("\r?\n(?![ \t])");

  private final String method;
  private final String requestUri;
  // One character for each byte, so that what is not touched is written back as it was.
  private final List<String> lines;
  private final byte[] body;

  private RequestFile(Path file, String text) {
    Matcher end = END_OF_HEADERS.matcher(text);
    int headEnd = end.find() ? end.start() : text.length();
    this.body = text.substring(end.end()).getBytes(ISO_8859_1);
    this.lines = new ArrayList<>(List.of(END_OF_HEADER.split(text.substring(0, headEnd), -1)));
    Matcher first = REQUEST_LINE.matcher(lines.get(0));
    if (!first.matches()) {
      throw new Failure(
          file + " is not a SIP request. It should start like: INVITE sip:bob@example.com SIP/2.0");
    }
    if (lines.stream().skip(1).anyMatch(line -> line.indexOf(':') < 1)) {
      throw new Failure(file + " has a header with no colon. Put an empty line before the body.");
    }
    this.method = first.group(1);
    this.requestUri = first.group(2);
  }

  /** Reads a file, or standard input for {@code -}. */
  static RequestFile read(Path file) throws IOException {
    try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new Failure(file + " is larger than 1 MiB. Give one SIP request.");
      }
      return new RequestFile(file, new String(bytes, ISO_8859_1).stripLeading());
    }
  }

  @Override
  public String method() {
    return method;
  }

  @Override
  public String requestUri() {
    return requestUri;
  }

  @Override
  public List<String> headers(String name) {
    return lines.stream()
        .skip(1)
        .filter(line -> isNamed(line, name))
        .map(line -> line.substring(line.indexOf(':') + 1).replaceAll("\r?\n[ \t]+", " ").trim())
        .map(value -> new String(value.getBytes(ISO_8859_1), UTF_8))
        .toList();
  }

  @Override
  public byte[] body() {
    return body;
  }

  void put(Header header) {
    if (!header.name().equals("Identity")) {
      lines.subList(1, lines.size()).removeIf(line -> isNamed(line, header.name()));
    }
    lines.add(header.name() + ": " + header.value());
  }

  byte[] toBytes() {
    String head = String.join("\n", lines).replaceAll("\r?\n", "\r\n");
    return (head + "\r\n\r\n" + new String(body, ISO_8859_1)).getBytes(ISO_8859_1);
  }

  private static boolean isNamed(String line, String name) {
    String written = line.substring(0, line.indexOf(':')).trim();
    return CompactNames.expand(written).equalsIgnoreCase(name);
  }
}
