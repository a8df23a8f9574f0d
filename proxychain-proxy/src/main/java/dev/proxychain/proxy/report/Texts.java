package dev.proxychain.proxy.report;

/** Bounds what is kept of text from the network. */
public final class Texts {
  private static final int MAX_LENGTH = 256;

  private Texts() {}

  public static String clip(String text) {
    return clip(text, MAX_LENGTH);
  }

  static String clip(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    int end = length - 1;
    return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "…";
  }

  /** Returns a URI without the password that its user part may have (RFC 3261 section 19.1.1). */
  public static String uri(String uri) {
    int password = uri.indexOf(':', uri.indexOf(':') + 1);
    int host = uri.indexOf('@');
    return clip(
        password > 0 && password < host ? uri.substring(0, password) + uri.substring(host) : uri);
  }
}
