package dev.proxychain.identity.internal.passport;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A caller or callee in the canonical forms of RFC 8224 section 8.
 *
 * @param address the URI as written
 * @param digits the user part as a canonical number, if it can be read as one
 * @param isNumber whether the party is that number, and not the URI
 */
public record Party(String address, SipUri parsed, @Nullable String digits, boolean isNumber) {
  private static final int MAX_E164_DIGITS = 15;
  // Fewer digits with no label are an extension, which means something only in its domain.
  private static final int MIN_UNLABELLED_DIGITS = 7;

  /** Reads an address as a number where section 8.1 allows that. */
  public static Party of(String address, UnaryOperator<String> numberPlan)
      throws MalformedException {
    SipUri uri = SipUri.parse(address);
    boolean tel = uri.scheme().equals("tel");
    String digits = tel || uri.isSip() ? digitsOf(uri.user()) : null;
    if (digits == null) {
      return new Party(address, uri, null, false);
    }
    boolean global = uri.user().startsWith("+");
    boolean labelled = tel || global || "phone".equalsIgnoreCase(uri.parameter("user"));
    String canonical = global ? digits : digitsOf(numberPlan.apply(digits));
    boolean isNumber = canonical != null && (labelled || digits.length() >= MIN_UNLABELLED_DIGITS);
    return new Party(address, uri, canonical, isNumber);
  }

  /** Reads an address as RFC 4474 does: as a user in a domain, whatever the user looks like. */
  public static Party ofDomain(String address) throws MalformedException {
    return new Party(address, SipUri.parse(address), null, false);
  }

  /**
   * Section 8.3. A letter makes it no number, so that a user named "x12155551212" cannot have that
   * number signed.
   */
  static @Nullable String digitsOf(String user) {
    var digits = new StringBuilder(MAX_E164_DIGITS);
    for (int at = 0; at < user.length() && user.charAt(at) != ';'; at++) {
      char c = user.charAt(at);
      if (Syntax.isDigit(c) || c == '*' || c == '#') {
        digits.append(c);
      } else if ("-.() ".indexOf(c) < 0 && (c != '+' || at > 0)) {
        return null;
      }
    }
    return digits.isEmpty() || digits.length() > MAX_E164_DIGITS ? null : digits.toString();
  }

  /** Returns the number, if that is what the party is. */
  public @Nullable String number() {
    return isNumber ? digits : null;
  }

  /**
   * Returns whether this is the named account's own address, and a PASSporT would spell it
   * otherwise: "Alice" as "alice", or "1215.555.1212" as 12155551212.
   */
  public boolean respells(String username) {
    if (!parsed.user().equals(username)) {
      return false;
    }
    return isNumber
        ? !username.substring(username.startsWith("+") ? 1 : 0).equals(digitsOf(username))
        : !username.equals(Syntax.lowerCase(username));
  }

  /** Returns the host, which is empty unless the scheme is SIP. */
  public String domain() {
    return parsed.host();
  }

  /** Returns the URI in the normal form of section 8.5. */
  public String uri() {
    if (!parsed.isSip()) {
      return address;
    }
    String user = parsed.user().isEmpty() ? "" : normalUser() + "@";
    return parsed.scheme() + ":" + user + parsed.host();
  }

  /** Returns the user in lower case, with only the escapes of unreserved characters decoded. */
  private String normalUser() {
    String written = address.substring(address.indexOf(':') + 1, address.indexOf('@'));
    var user = new StringBuilder(written.length());
    int at = 0;
    while (at < written.length() && written.charAt(at) != ':') {
      char c = written.charAt(at);
      char decoded = c == '%' ? (char) Integer.parseInt(written, at + 1, at + 3, 16) : c;
      boolean unreserved =
          (decoded < 0x80 && Character.isLetterOrDigit(decoded)) || "-._~".indexOf(decoded) >= 0;
      if (c == '%' && !unreserved) {
        user.append(written, at, at + 3);
      } else {
        user.append(decoded);
      }
      at += c == '%' ? 3 : 1;
    }
    return Syntax.lowerCase(user.toString());
  }

  /** Returns this party as a number or as a URI, whichever its signer chose. */
  Party as(boolean number) {
    return new Party(address, parsed, digits, number);
  }
}
