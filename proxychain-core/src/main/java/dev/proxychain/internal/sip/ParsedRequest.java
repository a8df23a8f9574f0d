package dev.proxychain.internal.sip;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.RequestView;
import dev.proxychain.internal.table.Weighed;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One whole request, read from its bytes (RFC 3261 section 7). It refuses what two readers could
 * split into lines or headers differently. Immutable.
 */
public final class ParsedRequest implements RequestView, Weighed {
  private static final int MAX_HEAD_BYTES = 65_535;
  private static final int MAX_HEADERS = 256;
  private static final int BYTES_PER_HEADER = 128;
  private static final byte[] END_OF_HEAD = {'\r', '\n', '\r', '\n'};

  private record Field(String name, String value) {}

  private final String method;
  private final String requestUri;
  private final List<Field> fields;
  private final byte[] body;
  private final int length;

  /** Takes a request, after any empty lines. What follows its Content-Length is ignored. */
  public ParsedRequest(byte[] message) throws MalformedException {
    int start = 0;
    while (start + 1 < message.length && message[start] == '\r' && message[start + 1] == '\n') {
      start += 2;
    }
    int end = endOfHead(message, start);
    List<String> lines =
        lines(UTF_8.decode(ByteBuffer.wrap(message, start, end - start)).toString());
    String[] requestLine = lines.get(0).split(" ", -1);
    if (requestLine.length != 3
        || !Syntax.isToken(requestLine[0])
        || !requestLine[2].equalsIgnoreCase("SIP/2.0")) {
      throw new MalformedException("Malformed request line");
    }
    SipUri.requireAbsolute(requestLine[1]);
    this.method = requestLine[0];
    this.requestUri = requestLine[1];
    this.fields = fields(lines.subList(1, lines.size()));
    int bodyStart = end + END_OF_HEAD.length;
    this.length = bodyStart + bodyLength(message.length - bodyStart);
    this.body = Arrays.copyOfRange(message, bodyStart, length);
  }

  private static int endOfHead(byte[] message, int start) throws MalformedException {
    for (int at = start; at + END_OF_HEAD.length <= message.length; at++) {
      if (at - start > MAX_HEAD_BYTES) {
        throw new MalformedException("Headers too long");
      }
      if (Arrays.equals(message, at, at + END_OF_HEAD.length, END_OF_HEAD, 0, END_OF_HEAD.length)) {
        return at;
      }
    }
    throw new MalformedException("No empty line after the headers; lines end in CRLF");
  }

  private static List<String> lines(String head) throws MalformedException {
    if (Syntax.separators(head) > Syntax.MAX_SEPARATORS) {
      throw new MalformedException("Too many list items and parameters");
    }
    List<String> lines = List.of(head.split("\r\n", -1));
    if (lines.stream().anyMatch(line -> line.indexOf('\r') >= 0 || line.indexOf('\n') >= 0)) {
      throw new MalformedException("A line does not end in CRLF");
    }
    if (lines.size() > 1 + MAX_HEADERS) {
      throw new MalformedException("Too many headers");
    }
    return lines;
  }

  private static List<Field> fields(List<String> lines) throws MalformedException {
    List<Field> fields = new ArrayList<>(lines.size());
    for (String line : lines) {
      int last = fields.size() - 1;
      if (last >= 0 && Syntax.isSpace(line.charAt(0))) {
        Field folded = fields.get(last);
        fields.set(last, new Field(folded.name(), trim(folded.value() + " " + trim(line))));
        continue;
      }
      int colon = line.indexOf(':');
      String name = colon < 0 ? "" : trim(line.substring(0, colon));
      if (!Syntax.isToken(name) || !line.startsWith(name)) {
        throw new MalformedException("Malformed header");
      }
      fields.add(new Field(CompactNames.expand(name), trim(line.substring(colon + 1))));
    }
    return fields;
  }

  // Not String.trim, which takes control characters for space.
  private static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && Syntax.isSpace(text.charAt(start))) {
      start++;
    }
    while (end > start && Syntax.isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private int bodyLength(int available) throws MalformedException {
    String stated = RequestFields.optional(this, "Content-Length");
    if (stated == null) {
      return available;
    }
    String digits = Syntax.number(stated, "Content-Length");
    if (digits.length() > 10 || Long.parseLong(digits) > available) {
      throw new MalformedException("The body is shorter than Content-Length");
    }
    return Integer.parseInt(digits);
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
    return fields.stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .map(Field::value)
        .toList();
  }

  @Override
  public byte[] body() {
    return body;
  }

  @Override
  public long heapBytes() {
    return 2L * length + (long) BYTES_PER_HEADER * fields.size();
  }
}
