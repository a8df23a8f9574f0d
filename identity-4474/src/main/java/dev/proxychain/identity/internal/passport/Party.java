package dev.proxychain.identity.internal.passport;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import java.util.ArrayList;
import java.util.List;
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
  // Fewer digits with no label are an extension, which means something only in its domain.
  private static final int MIN_UNLABELLED_DIGITS = 7;
  private static final int MAX_NAME_LENGTH = 256;
  private static final int MAX_NAMED = 16;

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

  /** Reads what an application calls a party: a number, or a URI. */
  public static Party named(String party, UnaryOperator<String> numberPlan)
      throws MalformedException {
    if (party.length() > MAX_NAME_LENGTH || (party.indexOf(':') < 0 && digitsOf(party) == null)) {
      throw new MalformedException("A party is neither a telephone number nor a URI");
    }
    return of(party.indexOf(':') < 0 ? "tel:" + party.replace(" ", "") : party, numberPlan);
  }

  public static List<Party> named(List<String> parties, UnaryOperator<String> numberPlan)
      throws MalformedException {
    if (parties.isEmpty() || parties.size() > MAX_NAMED) {
      throw new MalformedException("A call has from 1 to " + MAX_NAMED + " callees");
    }
    List<Party> named = new ArrayList<>(parties.size());
    for (String party : parties) {
      named.add(named(party, numberPlan));
    }
    return named;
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
    var digits = new StringBuilder(user.length());
    for (int at = 0; at < user.length() && user.charAt(at) != ';'; at++) {
      char c = user.charAt(at);
      if (Syntax.isDigit(c) || c == '*' || c == '#') {
        digits.append(c);
      } else if ("-.() ".indexOf(c) < 0 && (c != '+' || at > 0)) {
        return null;
      }
    }
    return digits.isEmpty() ? null : digits.toString();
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

  /** RFC 3323 section 4.1.1.3. */
  public boolean isAnonymous() {
    return domain().equals("anonymous.invalid");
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

  public Identifier identifier() {
    return isNumber && digits != null ? new Identifier(true, digits) : new Identifier(false, uri());
  }

  /** Returns whether a claim names this party, as a number or as a URI. */
  public boolean is(Identifier claim) {
    return claim.isNumber() ? claim.value().equals(digits) : claim.value().equalsIgnoreCase(uri());
  }

  /** Returns whether a claim has this party's digits as they were written, with no plan applied. */
  public boolean isWrittenAs(Identifier claim) {
    return digits != null && claim.isNumber() && claim.value().equals(digitsOf(parsed.user()));
  }

  /** Returns whether a claim names this party, or would under a number plan that we lack. */
  public boolean mayBe(Identifier claim) {
    if (is(claim) || digits == null || !claim.isNumber()) {
      return is(claim);
    }
    String ours = withoutPrefix(digits);
    String theirs = withoutPrefix(claim.value());
    return Math.min(ours.length(), theirs.length()) >= MIN_UNLABELLED_DIGITS
        && (ours.endsWith(theirs) || theirs.endsWith(ours));
  }

  private static String withoutPrefix(String digits) {
    return digits.startsWith("0") ? digits.substring(1) : digits;
  }

  /** Returns this party as a number or as a URI, whichever its signer chose. */
  public Party as(Identifier claim) {
    return claim.isNumber() ? withNumber(claim.value()) : new Party(address, parsed, digits, false);
  }

  public Party withNumber(String number) {
    return new Party(address, parsed, number, true);
  }

  /** Returns this party as a number however few its digits are, as a short code is. */
  public Party asDialled() {
    return digits == null ? this : withNumber(digits);
  }
}
