package dev.proxychain.proxy.message;

import static dev.proxychain.proxy.message.HeaderName.CALL_ID;
import static dev.proxychain.proxy.message.HeaderName.CONTACT;
import static dev.proxychain.proxy.message.HeaderName.CONTENT_LENGTH;
import static dev.proxychain.proxy.message.HeaderName.CONTENT_TYPE;
import static dev.proxychain.proxy.message.HeaderName.CSEQ;
import static dev.proxychain.proxy.message.HeaderName.FROM;
import static dev.proxychain.proxy.message.HeaderName.MAX_FORWARDS;
import static dev.proxychain.proxy.message.HeaderName.REFER_TO;
import static dev.proxychain.proxy.message.HeaderName.ROUTE;
import static dev.proxychain.proxy.message.HeaderName.TO;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Syntax;
import java.util.List;

/**
 * Refuses headers that the next hop could read otherwise than we do. It gets the bytes and not our
 * reading of them, so a difference would let a request pass as one thing and act as another.
 */
final class AmbiguityCheck {
  private static final int MAX_IDENTIFIER_BYTES = 1024;

  private static final HeaderName[] REQUIRED = {FROM, TO, CALL_ID, CSEQ};
  private static final HeaderName[] SINGLE = {
    FROM, TO, CALL_ID, CSEQ, MAX_FORWARDS, CONTENT_LENGTH
  };
  private static final HeaderName[] ADDRESSES = {FROM, TO, CONTACT, REFER_TO, ROUTE};

  private AmbiguityCheck() {}

  /** Checks that what identifies the message and frames its body is there, and only once. */
  static void requireSingleHeaders(HeaderTable headers, Via via) throws MalformedException {
    for (HeaderName name : REQUIRED) {
      if (!headers.has(name)) {
        throw new MalformedException("Missing " + name.text() + " header");
      }
    }
    for (HeaderName name : SINGLE) {
      if (headers.repeats(name)) {
        throw new MalformedException("Repeated " + name.text() + " header");
      }
    }
    if (headers.repeats(CONTENT_TYPE)) {
      requireOneContentType(headers);
    }
    if (via.repeatsBranch()) {
      throw new MalformedException("Repeated branch parameter");
    }
    int callId = headers.indexOf(CALL_ID, 0);
    requireIdentifier(headers.bytes(), headers.valueStart(callId), headers.valueEnd(callId));
    requireIdentifier(headers.bytes(), via.branchStart(), via.branchEnd());
  }

  private static void requireOneContentType(HeaderTable headers) throws MalformedException {
    int first = headers.indexOf(CONTENT_TYPE, 0);
    for (int at = first; at >= 0; at = headers.indexOf(CONTENT_TYPE, at + 1)) {
      if (!headers.value(at).equals(headers.value(first))) {
        throw new MalformedException("Repeated Content-Type header");
      }
    }
  }

  private static void requireIdentifier(byte[] bytes, int start, int end)
      throws MalformedException {
    if (end - start > MAX_IDENTIFIER_BYTES) {
      throw new MalformedException("Call-ID or branch too long");
    }
    for (int at = start; at < end; at++) {
      if ((bytes[at] & 0xff) <= ' ') {
        throw new MalformedException("Malformed Call-ID or branch");
      }
    }
  }

  /** Checks a message that has a backslash, or a byte beyond ASCII. */
  static void requirePlainText(HeaderTable headers, boolean isResponse) throws MalformedException {
    if (hasUndecodable(headers.value(headers.indexOf(CALL_ID, 0)))) {
      throw new MalformedException("Malformed Call-ID or branch");
    }
    // Nothing depends on the addresses in a response.
    for (int n = 0; !isResponse && n < ADDRESSES.length; n++) {
      HeaderName name = ADDRESSES[n];
      for (int at = headers.indexOf(name, 0); at >= 0; at = headers.indexOf(name, at + 1)) {
        requirePlainAddress(name.text(), headers.value(at));
      }
    }
  }

  /** Bytes that are not UTF-8 all decode to one character, so they could be swapped unnoticed. */
  static boolean hasUndecodable(String text) {
    return text.indexOf('\uFFFD') >= 0;
  }

  private static void requirePlainAddress(String name, String value) throws MalformedException {
    if (value.indexOf('\\') >= 0 && escapesOutsideQuotes(value)) {
      throw new MalformedException("Ambiguous " + name + " header");
    }
    // Phones write display names in Latin-1, and nothing depends on those.
    if (hasUndecodable(value)) {
      for (NameAddress address : NameAddress.parseAll(List.of(value))) {
        if (hasUndecodable(address.uri() + address.parameters())) {
          throw new MalformedException("Malformed " + name + " header");
        }
      }
    }
  }

  /** Before a letter or digit, as in {@code DOMAIN\account}, a backslash hides no delimiter. */
  private static boolean escapesOutsideQuotes(String value) throws MalformedException {
    int at = 0;
    while (at < value.length()) {
      if (value.charAt(at) == '\\'
          && (at + 1 == value.length() || !Character.isLetterOrDigit(value.charAt(at + 1)))) {
        return true;
      }
      at = value.charAt(at) == '"' ? Syntax.endOfQuoted(value, at) : at + 1;
    }
    return false;
  }
}
