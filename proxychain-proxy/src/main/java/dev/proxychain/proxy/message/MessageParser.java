package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Finds the lines of a message in one pass. It reads on after a problem, so that the refusal has
 * the headers by which its receiver can match it.
 */
final class MessageParser {
  private static final int MAX_HEADERS = 256;
  private static final String VERSION = "SIP/2.0";
  private static final int STATUS_END = (VERSION + " 200").length();
  private static final int DELETE = 0x7f;
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final ByteBuffer received;
  private final byte[] bytes;
  private final int limit;
  private final Head head = new Head();
  private int position;
  private boolean sawControl;
  private @Nullable String problem;

  MessageParser(ByteBuffer message) {
    this.received = message;
    this.bytes = message.array();
    this.position = message.arrayOffset() + message.position();
    this.limit = position + message.remaining();
  }

  SipMessage parse() throws MalformedException {
    while (position < limit && (bytes[position] == '\r' || bytes[position] == '\n')) {
      position++;
    }
    int start = position;
    var firstLine = ByteBuffer.wrap(bytes, start, readLine() - start);
    String text = new String(bytes, start, firstLine.remaining(), UTF_8);
    if (sawControl) {
      refuse("Malformed first line");
    }
    readHeaders();
    if (position - start > Syntax.MAX_SEPARATORS
        && Syntax.separators(new String(bytes, start, position - start, ISO_8859_1))
            > Syntax.MAX_SEPARATORS) {
      refuse("Too many values and parameters");
    }
    Field topVia = head.first("Via");
    if (topVia == null) {
      throw new MalformedException("Missing Via header");
    }
    Via via = Via.parse(topVia.value());
    boolean isResponse = text.regionMatches(true, 0, "SIP/", 0, 4);
    ByteBuffer body = ByteBuffer.allocate(0);
    long sequence = 0;
    try {
      AmbiguityCheck.require(head, via);
      if (!isResponse) {
        AmbiguityCheck.requireAddresses(head);
      }
      sequence = AmbiguityCheck.sequence(head);
      body = readBody();
    } catch (MalformedException e) {
      refuse(e.problem());
    }
    if (isResponse) {
      int status = readStatus(text);
      return new SipResponse(status, firstLine, head, via, sequence, body, problem);
    }
    String method = text.substring(0, Math.max(0, text.indexOf(' ')));
    String uri = readUri(text, method);
    return new SipRequest(received, method, uri, firstLine, head, via, sequence, body, problem);
  }

  /** Moves past a line, and returns the position of its line end. */
  private int readLine() {
    for (int at = skipPrintable(position); at < limit; at++) {
      byte b = bytes[at];
      if ((b & 0xff) >= ' ' && b != DELETE) {
        continue;
      }
      if (b == '\r' && at + 1 < limit && bytes[at + 1] == '\n') {
        position = at + 2;
        return at;
      }
      if (b == '\n') {
        // Some hops would end the line here, and some would not.
        refuse("Line feed without carriage return");
        position = at + 1;
        return at;
      }
      sawControl |= b != '\t';
    }
    refuse("No empty line after the headers");
    position = limit;
    return limit;
  }

  /** Skips eight bytes at a time, as long as all of them are printable ASCII. */
  private int skipPrintable(int start) {
    int at = start;
    for (; at + Long.BYTES <= limit; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      // A byte below the space borrows, and one from DELETE up reaches its top bit.
      long others = ((word - ' ' * EACH_BYTE) | (word + EACH_BYTE) | word) & (EACH_BYTE << 7);
      if (others != 0) {
        return at + Long.numberOfTrailingZeros(others) / Byte.SIZE;
      }
    }
    return at;
  }

  private void readHeaders() {
    while (true) {
      int start = position;
      sawControl = false;
      int end = readLine();
      if (end == start) {
        return;
      }
      while (position < limit && isBlank(position)) {
        end = readContinuation(end);
      }
      if (head.size() == MAX_HEADERS) {
        refuse("Too many headers");
        return;
      }
      addHeader(start, end);
    }
  }

  private int readContinuation(int previousEnd) {
    int start = position;
    sawControl |= bytes[previousEnd] == '\n';
    int end = readLine();
    if (skipBlanks(start, end) == end) {
      // Some hops would take it for the empty line, and the headers after it for the body.
      refuse("Blank line among the headers");
    }
    return end;
  }

  private void addHeader(int start, int end) {
    int nameEnd = start;
    while (nameEnd < end && Syntax.isTokenChar((char) bytes[nameEnd])) {
      nameEnd++;
    }
    int colon = skipBlanks(nameEnd, end);
    if (nameEnd == start || colon == end || bytes[colon] != ':') {
      refuse("Malformed header name");
    } else if (sawControl && !escapesItsControls(colon + 1, end)) {
      refuse("Control character in a header");
    } else {
      head.append(new Field(bytes, start, nameEnd, end));
    }
  }

  /** A control character may stand only in a quoted pair, or in the line end of a fold. */
  private boolean escapesItsControls(int start, int end) {
    boolean quoted = false;
    int at = start;
    while (at < end) {
      byte b = bytes[at++];
      if (b == '"') {
        quoted = !quoted;
      } else if (b == '\\' && quoted && at < end && bytes[at] != '\r' && bytes[at] != '\n') {
        at++;
      } else if (b == '\r' && at < end && bytes[at] == '\n') {
        at++;
      } else if ((b >= 0 && b < ' ' && b != '\t') || b == DELETE) {
        return false;
      }
    }
    return !quoted;
  }

  /** Takes as many bytes as Content-Length says, and discards more (RFC 3261 section 18.3). */
  private ByteBuffer readBody() throws MalformedException {
    int length = limit - position;
    Field stated = head.first("Content-Length");
    if (stated == null) {
      // The next hop may be over a stream, where the header is the only sign of the body's end.
      head.append(Field.of("Content-Length", Integer.toString(length)));
      return ByteBuffer.wrap(bytes, position, length);
    }
    String digits = Syntax.number(stated.value(), "Content-Length");
    if (digits.length() > 9 || Integer.parseInt(digits) > length) {
      throw new MalformedException("Body shorter than Content-Length");
    }
    return ByteBuffer.wrap(bytes, position, Integer.parseInt(digits));
  }

  private int readStatus(String line) {
    boolean valid =
        line.length() >= STATUS_END
            && line.regionMatches(true, 0, VERSION + " ", 0, VERSION.length() + 1)
            && (line.length() == STATUS_END || line.charAt(STATUS_END) == ' ');
    int status = 0;
    for (int at = VERSION.length() + 1; valid && at < STATUS_END; at++) {
      valid = Syntax.isDigit(line.charAt(at));
      status = 10 * status + line.charAt(at) - '0';
    }
    if (!valid) {
      refuse("Malformed first line");
    }
    return status;
  }

  private String readUri(String line, String method) {
    int end = line.indexOf(' ', method.length() + 1);
    if (!Syntax.isToken(method)
        || end < 0
        || !line.substring(end + 1).equalsIgnoreCase(VERSION)
        || AmbiguityCheck.hasUndecodable(line)) {
      refuse("Malformed first line");
      return "";
    }
    return line.substring(method.length() + 1, end);
  }

  private boolean isBlank(int at) {
    return bytes[at] == ' ' || bytes[at] == '\t';
  }

  private int skipBlanks(int start, int end) {
    int at = start;
    while (at < end && isBlank(at)) {
      at++;
    }
    return at;
  }

  private void refuse(String problem) {
    if (this.problem == null) {
      this.problem = problem;
    }
  }
}
