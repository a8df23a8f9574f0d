package dev.proxychain.internal.sip;

/** The one-letter header names (RFC 3261 section 7.3.3, and IANA's registry of header fields). */
public final class CompactNames {
  private CompactNames() {}

  /** Returns the name that this one stands for, or this one if it is not compact. */
  public static String expand(String name) {
    if (name.length() != 1) {
      return name;
    }
    return switch (Syntax.lowerCase(name).charAt(0)) {
      case 'a' -> "Accept-Contact";
      case 'b' -> "Referred-By";
      case 'c' -> "Content-Type";
      case 'd' -> "Request-Disposition";
      case 'e' -> "Content-Encoding";
      case 'f' -> "From";
      case 'i' -> "Call-ID";
      case 'j' -> "Reject-Contact";
      case 'k' -> "Supported";
      case 'l' -> "Content-Length";
      case 'm' -> "Contact";
      case 'n' -> "Identity-Info";
      case 'o' -> "Event";
      case 'r' -> "Refer-To";
      case 's' -> "Subject";
      case 't' -> "To";
      case 'u' -> "Allow-Events";
      case 'v' -> "Via";
      case 'x' -> "Session-Expires";
      case 'y' -> "Identity";
      default -> name;
    };
  }
}
