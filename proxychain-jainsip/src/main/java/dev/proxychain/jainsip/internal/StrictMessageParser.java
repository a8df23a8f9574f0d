package dev.proxychain.jainsip.internal;

import dev.proxychain.internal.sip.Syntax;
import gov.nist.javax.sip.message.SIPMessage;
import gov.nist.javax.sip.parser.ParseExceptionListener;
import gov.nist.javax.sip.parser.StringMsgParser;
import java.io.ByteArrayOutputStream;
import java.text.ParseException;
import org.jspecify.annotations.Nullable;

/** Unfolds as RFC 3261 section 7.3.1 says, and files a forbidden repeat as an unparsed header. */
public class StrictMessageParser extends StringMsgParser {
  @Override
  public @Nullable SIPMessage parseSIPMessage(
      byte @Nullable [] message, boolean readBody, boolean strict, ParseExceptionListener listener)
      throws ParseException {
    try {
      return message == null
          ? null
          : super.parseSIPMessage(unfold(message), readBody, strict, listener);
    } catch (ParseException e) {
      // The stack puts this text in a reason phrase, and the original quotes whole lines.
      var plain = new ParseException("unreadable message", e.getErrorOffset());
      plain.initCause(e);
      throw plain;
    }
  }

  @Override
  protected void processHeader(
      String line, SIPMessage message, ParseExceptionListener listener, byte[] raw)
      throws ParseException {
    BoundHeader header = BoundHeader.ofLine(line);
    if (header != null && header.standsOnce() && message.getHeader(header.longName()) != null) {
      message.addUnparsed(line);
    } else {
      super.processHeader(line, message, listener, raw);
    }
  }

  private static byte[] unfold(byte[] message) {
    ByteArrayOutputStream unfolded = null;
    int copied = 0;
    int start = 0;
    while (start < message.length && message[start] <= ' ') {
      start++;
    }
    for (int at = start; at < message.length - 1; at++) {
      if (message[at] != '\n') {
        continue;
      }
      if (message[at + 1] == '\r' || message[at + 1] == '\n') {
        break;
      }
      if (Syntax.isSpace((char) message[at + 1])) {
        unfolded = unfolded == null ? new ByteArrayOutputStream(message.length) : unfolded;
        int lineEnd = message[at - 1] == '\r' ? at - 1 : at;
        unfolded.write(message, copied, lineEnd - copied);
        copied = at + 1;
      }
    }
    if (unfolded == null) {
      return message;
    }
    unfolded.write(message, copied, message.length - copied);
    return unfolded.toByteArray();
  }
}
