package dev.proxychain.jainsip.internal;

import dev.proxychain.Header;
import gov.nist.javax.sip.header.ExtensionHeaderImpl;
import gov.nist.javax.sip.header.RecordRouteList;
import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.header.ViaList;
import gov.nist.javax.sip.parser.StringMsgParser;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import javax.sip.SipException;
import javax.sip.message.Message;

/** Edits the headers of JAIN-SIP messages. */
public final class Messages {
  static {
    AuthHeaderParser.install();
  }

  private Messages() {}

  /** Adds a header that this library wrote. A Via or Record-Route goes first, any other last. */
  public static void add(Message message, Header header) {
    // JAIN-SIP's parsers for RFC 3329 refuse some lists, and respell what d-ver covers.
    if (header.name().regionMatches(true, 0, "Security-", 0, "Security-".length())) {
      var verbatim = new ExtensionHeaderImpl(header.name());
      verbatim.setValue(header.value());
      message.addHeader(verbatim);
      return;
    }
    try {
      SIPHeader parsed = StringMsgParser.parseSIPHeader(header.name() + ": " + header.value());
      if (parsed instanceof ViaList || parsed instanceof RecordRouteList) {
        message.addFirst(parsed);
      } else {
        message.addLast(parsed);
      }
    } catch (ParseException | SipException e) {
      throw new IllegalArgumentException("JAIN-SIP cannot hold this " + header.name(), e);
    }
  }

  /** Returns the headers with this name, in order. */
  public static List<SIPHeader> headers(Message message, String name) {
    List<SIPHeader> headers = new ArrayList<>(2);
    for (var all = message.getHeaders(name); all.hasNext(); ) {
      headers.add((SIPHeader) all.next());
    }
    return headers;
  }

  /** Removes the headers with this name whose values match, and leaves the rest in order. */
  public static void removeIf(Message message, String name, Predicate<String> unwanted) {
    List<SIPHeader> kept = headers(message, name);
    if (kept.removeIf(header -> unwanted.test(header.getHeaderValue()))) {
      message.removeHeader(name);
      kept.forEach(message::addHeader);
    }
  }
}
