package dev.proxychain.proxy.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Finds the lines of a message in one pass over its bytes. It reads on after a problem, so that the
 * refusal has the headers by which its receiver can match it.
 */
final class MessageParser {
  private static final int MAX_HEADERS = 256;
  private static final long MAX_SEQUENCE = 0xffff_ffffL;
  private static final byte[] VERSION = "SIP/2.0".getBytes(US_ASCII);
  private static final int STATUS_START = "SIP/2.0 ".length();
  private static final int STATUS_END = "SIP/2.0 200".length();
  private static final int DELETE = 0x7f;
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  // What it finds, for the message's constructor.
  final HeaderTable headers;
  final int length;
  int firstLineStart;
  int firstLineEnd;
  int bodyStart;
  int bodyEnd;
  long sequence;
  String sequenceMethod = "";
  @Nullable String problem;

  private final byte[] bytes;
  private int position;
  private boolean sawControl;
  // Whether it saw a backslash or a byte beyond ASCII. Few messages have one.
  private boolean sawUnusual;

  MessageParser(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
    this.headers = new HeaderTable(bytes, length);
  }

  SipMessage parse() throws MalformedException {
    while (position < length && (bytes[position] == '\r' || bytes[position] == '\n')) {
      position++;
    }
    firstLineStart = position;
    firstLineEnd = readLine();
    if (sawControl
        || (sawUnusual
            && AmbiguityCheck.hasUndecodable(Ascii.text(bytes, firstLineStart, firstLineEnd)))) {
      refuse("Malformed first line");
    }
    readHeaders();
    if (position > Syntax.MAX_SEPARATORS
        && Syntax.separators(new String(bytes, 0, position, ISO_8859_1)) > Syntax.MAX_SEPARATORS) {
      refuse("Too many values and parameters");
    }
    Via via = readVia();
    boolean isResponse = firstLineEnd - firstLineStart > 3 && bytes[firstLineStart + 3] == '/';
    try {
      AmbiguityCheck.requireSingleHeaders(headers, via);
      if (sawUnusual) {
        AmbiguityCheck.requirePlainText(headers, isResponse);
      }
      readSequence();
      readBody();
    } catch (MalformedException e) {
      refuse(e.problem());
    }
    return isResponse ? readStatusLine(via) : readRequestLine(via);
  }

  /** Moves past a line, and returns the position of its line end. */
  private int readLine() {
    for (int at = skipPlain(position); at < length; at = skipPlain(at + 1)) {
      byte b = bytes[at];
      if (b == '\r' && at + 1 < length && bytes[at + 1] == '\n') {
        position = at + 2;
        return at;
      }
      if (b == '\n') {
        // Some hops would end the line here, and some would not.
        refuse("Line feed without carriage return");
        position = at + 1;
        return at;
      }
      sawUnusual |= b < 0 || b == '\\';
      sawControl |= isControl(b);
    }
    refuse("No empty line after the headers");
    position = length;
    return length;
  }

  /** Skips eight bytes at a time, as long as they are printable ASCII and no backslash. */
  private int skipPlain(int start) {
    int at = start;
    for (; at + Long.BYTES <= bytes.length && at < length; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      // A byte's top bit is set by a borrow if it is below the space or a backslash, and by a carry
      // from DELETE up.
      long backslashes = (word ^ ('\\' * EACH_BYTE)) - EACH_BYTE;
      long others =
          ((word - ' ' * EACH_BYTE) | (word + EACH_BYTE) | word | backslashes) & (EACH_BYTE << 7);
      if (others != 0) {
        return at + Long.numberOfTrailingZeros(others) / Byte.SIZE;
      }
    }
    return at;
  }

  private static boolean isControl(byte b) {
    return (b >= 0 && b < ' ' && b != '\t') || b == DELETE;
  }

  private void readHeaders() {
    while (true) {
      int start = position;
      sawControl = false;
      int end = readLine();
      if (end == start) {
        return;
      }
      while (position < length && isBlank(position)) {
        end = readContinuation(end);
      }
      if (headers.size() == MAX_HEADERS) {
        refuse("Too many headers");
        return;
      }
      addHeader(start, end);
    }
  }

  private int readContinuation(int previousEnd) {
    int start = position;
    headers.noteFold();
    sawControl |= bytes[previousEnd] == '\n';
    int end = readLine();
    if (skipBlanks(start, end) == end) {
      // Some hops would take it for the empty line, and the headers after it for the body.
      refuse("Blank line among the headers");
    }
    return end;
  }

  private void addHeader(int start, int end) {
    int nameEnd = Ascii.skipToken(bytes, start, end);
    int colon = skipBlanks(nameEnd, end);
    if (nameEnd == start || colon == end || bytes[colon] != ':') {
      refuse("Malformed header name");
    } else if (sawControl && !escapesItsControls(colon + 1, end)) {
      refuse("Control character in a header");
    } else {
      HeaderName name = HeaderName.of(bytes, start, nameEnd);
      headers.add(headers.size(), name, start, Ascii.skipSpace(bytes, colon + 1, end), end);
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
      } else if (isControl(b)) {
        return false;
      }
    }
    return !quoted;
  }

  private Via readVia() throws MalformedException {
    int index = headers.indexOf(HeaderName.VIA, 0);
    if (index < 0) {
      throw new MalformedException("Missing Via header");
    }
    if (sawUnusual && AmbiguityCheck.hasUndecodable(headers.value(index))) {
      throw new MalformedException("Malformed Via header");
    }
    return new Via(bytes, headers.valueStart(index), headers.valueEnd(index));
  }

  private void readSequence() throws MalformedException {
    int index = headers.indexOf(HeaderName.CSEQ, 0);
    int end = headers.valueEnd(index);
    int digitsEnd = Ascii.skipDigits(bytes, headers.valueStart(index), end);
    int method = Ascii.skipSpace(bytes, digitsEnd, end);
    long number = Ascii.number(bytes, headers.valueStart(index), digitsEnd);
    // A hop that counts in 32 bits would take a larger number for another.
    if (number < 0
        || number > MAX_SEQUENCE
        || method == digitsEnd
        || Ascii.skipToken(bytes, method, end) != end) {
      throw new MalformedException("Malformed CSeq header");
    }
    sequence = number;
    sequenceMethod = Ascii.text(bytes, method, end);
  }

  /** Takes as many bytes as Content-Length says, and discards more (RFC 3261 section 18.3). */
  private void readBody() throws MalformedException {
    int available = length - position;
    int index = headers.indexOf(HeaderName.CONTENT_LENGTH, 0);
    long stated = index < 0 ? available : headers.number(index);
    if (index < 0) {
      // The next hop may be over a stream, where the header is the only sign of the body's end.
      headers.insert(headers.size(), "Content-Length", Integer.toString(available));
    } else if (stated < 0) {
      throw new MalformedException("Content-Length is not a number");
    } else if (stated > available) {
      throw new MalformedException("Body shorter than Content-Length");
    }
    bodyStart = position;
    bodyEnd = position + (int) stated;
  }

  private SipResponse readStatusLine(Via via) {
    int start = firstLineStart;
    boolean shaped =
        firstLineEnd - start >= STATUS_END
            && Ascii.equalsIgnoreCase(bytes, start, start + VERSION.length, VERSION)
            && bytes[start + VERSION.length] == ' '
            && (firstLineEnd - start == STATUS_END || bytes[start + STATUS_END] == ' ');
    int status = shaped ? (int) Ascii.number(bytes, start + STATUS_START, start + STATUS_END) : -1;
    if (status < 0) {
      refuse("Malformed first line");
    }
    return new SipResponse(this, via, status);
  }

  private SipRequest readRequestLine(Via via) {
    int methodEnd = Ascii.skipToken(bytes, firstLineStart, firstLineEnd);
    int uriEnd = firstLineEnd - VERSION.length - 1;
    boolean shaped =
        methodEnd > firstLineStart
            && uriEnd > methodEnd
            && bytes[methodEnd] == ' '
            && bytes[uriEnd] == ' '
            && Ascii.equalsIgnoreCase(bytes, uriEnd + 1, firstLineEnd, VERSION);
    String uri = shaped ? Ascii.text(bytes, methodEnd + 1, uriEnd) : "";
    if (uri.isEmpty() || uri.indexOf(' ') >= 0 || uri.indexOf('\t') >= 0) {
      refuse("Malformed first line");
    }
    return new SipRequest(this, via, Ascii.text(bytes, firstLineStart, methodEnd), uri);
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
