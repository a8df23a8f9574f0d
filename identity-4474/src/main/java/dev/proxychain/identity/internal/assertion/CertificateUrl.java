package dev.proxychain.identity.internal.assertion;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.task.Refusal;
import org.jspecify.annotations.Nullable;

/** The URL in Identity-Info or in the {@code info} parameter. */
public final class CertificateUrl {
  private static final int MAX_LENGTH = 1024;

  private CertificateUrl() {}

  /** Returns whether the text is safe in a header, a request line and a log. */
  public static boolean isWellFormed(String url) {
    for (int at = 0; at < url.length(); at++) {
      char c = url.charAt(at);
      if (c <= ' ' || c > '~' || c == '<' || c == '>' || c == '"') {
        return false;
      }
    }
    return !url.isEmpty() && url.length() <= MAX_LENGTH;
  }

  static String unbracket(@Nullable String text) throws Refusal {
    if (text != null && text.startsWith("<") && text.endsWith(">")) {
      String url = text.substring(1, text.length() - 1);
      if (isWellFormed(url)) {
        return url;
      }
    }
    throw new Refusal(
        Kind.CERTIFICATE_UNAVAILABLE, "The certificate's URL is missing, malformed or too long");
  }
}
