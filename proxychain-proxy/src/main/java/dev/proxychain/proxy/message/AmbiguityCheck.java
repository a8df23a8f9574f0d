package dev.proxychain.proxy.message;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Syntax;
import java.util.List;

/**
 * Refuses headers that the next hop could read otherwise than we do. It gets the bytes and not our
 * reading of them, so a difference would let a request pass as one thing and act as another.
 */
final class AmbiguityCheck {
  // Of a Call-ID or a branch, which are kept in tables.
  private static final int MAX_IDENTIFIER = 1024;
  private static final long MAX_SEQUENCE = 0xffff_ffffL;
  private static final List<String> REQUIRED = List.of("From", "To", "Call-ID", "CSeq");
  private static final List<String> OPTIONAL =
      List.of("Max-Forwards", "Content-Length", "Content-Type");
  private static final List<String> ADDRESSES =
      List.of("From", "To", "Contact", "Refer-To", "Route");

  private AmbiguityCheck() {}

  static void require(Head head, Via via) throws MalformedException {
    for (String name : REQUIRED) {
      if (head.first(name) == null) {
        throw new MalformedException("Missing " + name + " header");
      }
      requireOnce(head, name);
    }
    for (String name : OPTIONAL) {
      requireOnce(head, name);
    }
    if (via.ambiguous()) {
      throw new MalformedException("Repeated branch parameter");
    }
    requireIdentifier(head.values("Call-ID").get(0));
    requireIdentifier(via.top().branch());
  }

  static void requireAddresses(Head head) throws MalformedException {
    for (String name : ADDRESSES) {
      for (String value : head.values(name)) {
        requireOneAddress(name, value);
      }
    }
  }

  /** Returns the number in a CSeq that {@link #require} has passed. */
  static long sequence(Head head) throws MalformedException {
    String cseq = head.values("CSeq").get(0);
    int end = 0;
    while (end < cseq.length() && !Syntax.isSpace(cseq.charAt(end))) {
      end++;
    }
    String digits = Syntax.number(cseq.substring(0, end), "CSeq");
    // A hop that counts in 32 bits would take a larger one for another.
    if (digits.length() > 10
        || Long.parseLong(digits) > MAX_SEQUENCE
        || !Syntax.isToken(cseq.substring(end).trim())) {
      throw new MalformedException("Malformed CSeq header");
    }
    return Long.parseLong(digits);
  }

  /** Bytes that are not UTF-8 all decode to one character, so they could be swapped unnoticed. */
  static boolean hasUndecodable(String text) {
    return text.indexOf('\uFFFD') >= 0;
  }

  private static void requireOnce(Head head, String name) throws MalformedException {
    if (head.repeats(name)) {
      throw new MalformedException("Repeated " + name + " header");
    }
  }

  private static void requireIdentifier(String text) throws MalformedException {
    if (text.length() > MAX_IDENTIFIER) {
      throw new MalformedException("Call-ID or branch too long");
    }
    if (hasUndecodable(text) || text.indexOf(' ') >= 0 || text.indexOf('\t') >= 0) {
      throw new MalformedException("Malformed Call-ID or branch");
    }
  }

  private static void requireOneAddress(String name, String value) throws MalformedException {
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

  private static boolean escapesOutsideQuotes(String value) throws MalformedException {
    int at = 0;
    while (at < value.length()) {
      if (value.charAt(at) == '\\') {
        return true;
      }
      at = value.charAt(at) == '"' ? Syntax.endOfQuoted(value, at) : at + 1;
    }
    return false;
  }
}
