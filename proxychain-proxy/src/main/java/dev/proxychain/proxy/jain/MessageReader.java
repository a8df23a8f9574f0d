package dev.proxychain.proxy.jain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.Verdict;
import dev.proxychain.internal.sip.CompactNames;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.jainsip.internal.JainRequest;
import gov.nist.javax.sip.header.CSeq;
import gov.nist.javax.sip.header.ExtensionHeaderImpl;
import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.message.SIPMessage;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import gov.nist.javax.sip.parser.StringMsgParser;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.text.ParseException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a message with JAIN-SIP, but lets it parse only the headers that transactions and routing
 * need. The others stay text: JAIN-SIP would respell some, and drop those that it cannot read.
 */
final class MessageReader {
  private static final int MAX_HEADERS = 256;
  // Of a Call-ID or a branch, which are kept in tables.
  private static final int MAX_IDENTIFIER = 1024;
  private static final Pattern FOLD = Pattern.compile("\r?\n[ \t]+");
  private static final Set<String> PARSED =
      Set.of("via", "from", "to", "call-id", "cseq", "max-forwards", "route", "record-route");
  private static final Set<String> LISTS = Set.of("via", "route", "record-route");

  /**
   * A message, as far as it could be read.
   *
   * @param problem why it must not be acted on, fit for a reason phrase; null if it is sound
   */
  record Read(SIPMessage message, @Nullable String problem) {}

  /** JAIN-SIP writes the method in upper case, where it then differs from the request line's. */
  private static final class ExactCSeq extends CSeq {
    ExactCSeq(CSeq parsed) {
      super(parsed.getSeqNumber(), parsed.getMethod());
    }

    @Override
    protected StringBuilder encodeBody(StringBuilder text) {
      return text.append(getSeqNumber()).append(' ').append(getMethod());
    }
  }

  private final SIPMessage message;
  private @Nullable String problem;
  private @Nullable String contentLength;
  private int separators;

  private MessageReader(String firstLine) {
    message = firstLine.startsWith("SIP/") ? new SIPResponse() : new SIPRequest();
  }

  static Read read(ByteBuffer bytes) {
    // One character to a byte, so that positions in the text are positions in the message.
    String raw = ISO_8859_1.decode(bytes.duplicate()).toString();
    int start = raw.length() - raw.stripLeading().length();
    int end = endOfHead(raw, start);
    boolean ended = end >= 0;
    String head = decode(bytes.slice(start, (ended ? end : raw.length()) - start));
    List<String> lines = unfold(head).lines().toList();
    String firstLine = lines.isEmpty() ? "" : lines.get(0);

    var reader = new MessageReader(firstLine);
    if (reader.hasRoomFor(firstLine)) {
      reader.readFirstLine(firstLine);
    }
    lines.stream()
        .skip(1)
        .limit(MAX_HEADERS)
        .filter(reader::hasRoomFor)
        .forEach(reader::readHeader);
    if (lines.size() > 1 + MAX_HEADERS) {
      reader.refuse("Too many headers");
    }
    if (ended) {
      int body = raw.indexOf('\n', end) + 1;
      reader.readBody(bytes.slice(body, raw.length() - body));
    } else {
      reader.refuse("No empty line after the headers");
    }
    reader.requireHeaders();
    reader.requireOneReading();
    return new Read(reader.message, reader.problem);
  }

  /** Returns where the empty line begins, or -1. A pattern would try every position, slowly. */
  private static int endOfHead(String raw, int start) {
    for (int at = raw.indexOf('\n', start); at >= 0; at = raw.indexOf('\n', at + 1)) {
      if (raw.startsWith("\r\n", at + 1) || raw.startsWith("\n", at + 1)) {
        return at + 1;
      }
    }
    return -1;
  }

  private static String unfold(String head) {
    return head.contains("\n ") || head.contains("\n\t")
        ? FOLD.matcher(head).replaceAll(" ")
        : head;
  }

  /** Bytes that are not UTF-8 become "?". U+FFFD would triple them, also in a challenge. */
  private static String decode(ByteBuffer text) {
    try {
      return UTF_8
          .newDecoder()
          .onMalformedInput(CodingErrorAction.REPLACE)
          .replaceWith("?")
          .decode(text)
          .toString();
    } catch (CharacterCodingException e) {
      throw new AssertionError("Every error is replaced", e);
    }
  }

  /** Returns a header in the form in which messages hold it here. */
  static SIPHeader header(String name, String value) throws MalformedException {
    if (!PARSED.contains(Syntax.lowerCase(name))) {
      return text(name, value);
    }
    // After a backslash at its end, the parser of a Via comment reads on for ever.
    if (name.equalsIgnoreCase("Via") && value.endsWith("\\")) {
      throw new MalformedException("Malformed Via header");
    }
    try {
      SIPHeader header = StringMsgParser.parseSIPHeader(name + ": " + value);
      return header instanceof CSeq cseq ? new ExactCSeq(cseq) : header;
    } catch (ParseException | RuntimeException e) {
      throw new MalformedException("Malformed " + name + " header");
    }
  }

  /** Adds a header, before or after the others of its name. */
  static void attach(SIPMessage message, SIPHeader header, boolean first) {
    try {
      message.attachHeader(header, false, first);
    } catch (ParseException e) {
      throw new IllegalStateException("JAIN-SIP declares this, but ignores a duplicate", e);
    }
  }

  /** Returns a header that JAIN-SIP holds as text. */
  static SIPHeader text(String name, String value) {
    var header = new ExtensionHeaderImpl(name);
    header.setValue(value);
    return header;
  }

  private boolean hasRoomFor(String line) {
    int total = separators + Syntax.separators(line);
    if (total > Syntax.MAX_SEPARATORS) {
      refuse("Too many values and parameters");
      return false;
    }
    separators = total;
    return true;
  }

  private void readFirstLine(String line) {
    try {
      if (message instanceof SIPRequest request) {
        request.setRequestLine(new StringMsgParser().parseSIPRequestLine(line.stripTrailing()));
      } else {
        ((SIPResponse) message).setStatusLine(new StringMsgParser().parseSIPStatusLine(line));
      }
    } catch (ParseException | RuntimeException e) {
      refuse("Malformed first line");
    }
  }

  private void readHeader(String line) {
    int colon = line.indexOf(':');
    String written = line.substring(0, Math.max(0, colon)).stripTrailing();
    if (!Syntax.isToken(written)) {
      refuse("Malformed header name");
      return;
    }
    String name = CompactNames.expand(written);
    String key = Syntax.lowerCase(name);
    String value = line.substring(colon + 1).trim();
    if (key.equals("content-length")) {
      if (contentLength != null) {
        refuse("Repeated Content-Length header");
      }
      contentLength = value;
    } else if (PARSED.contains(key) && !LISTS.contains(key) && message.hasHeader(name)) {
      refuse("Repeated " + name + " header");
    } else {
      add(name, value);
    }
  }

  private void add(String name, String value) {
    try {
      attach(message, header(name, value), false);
    } catch (MalformedException e) {
      refuse(e.problem());
      if (!LISTS.contains(Syntax.lowerCase(name))) {
        // The 400 repeats it, so that its sender can match the response.
        attach(message, text(name, value), false);
      }
    }
  }

  /** Takes as many bytes as Content-Length says, and discards more (RFC 3261 section 18.3). */
  private void readBody(ByteBuffer rest) {
    try {
      String digits =
          contentLength == null
              ? Integer.toString(rest.remaining())
              : Syntax.number(contentLength, "Content-Length");
      if (digits.length() > 9 || Integer.parseInt(digits) > rest.remaining()) {
        throw new MalformedException("Body shorter than Content-Length");
      }
      byte[] body = new byte[Integer.parseInt(digits)];
      rest.get(body);
      message.setMessageContent(body);
    } catch (MalformedException e) {
      refuse(e.problem());
    }
  }

  private void requireHeaders() {
    for (String name : List.of("Via", "From", "To", "Call-ID", "CSeq")) {
      if (!message.hasHeader(name)) {
        refuse("Missing " + name + " header");
      }
    }
    if (problem == null
        && Stream.of(message.getCallId().getCallId(), message.getTopmostVia().getBranch())
            .anyMatch(text -> text != null && text.length() > MAX_IDENTIFIER)) {
      refuse("Call-ID or branch too long");
    }
  }

  /** From and To must be forwarded with the address that they arrived with. */
  private void requireOneReading() {
    if (problem == null && message instanceof SIPRequest request) {
      Verdict.Refused defect = new JainRequest(request).defect();
      if (defect != null) {
        refuse(defect.reason());
      }
    }
  }

  private void refuse(String problem) {
    if (this.problem == null) {
      this.problem = problem;
    }
  }
}
