package dev.proxychain.identity.internal.passport;

import java.util.regex.Pattern;

/** The URI parameter that tells a phone how verification went (3GPP TS 24.229 section 7.2A.20). */
public enum Verstat {
  PASSED("TN-Validation-Passed"),
  FAILED("TN-Validation-Failed"),
  NONE("No-TN-Validation");

  // In the user part or after the host, and escaped or not: phones look in all of these.
  private static final Pattern PARAMETER =
      Pattern.compile(
          "(?:;|%3b)(?:v|%[57]6)(?:e|%[46]5)(?:r|%[57]2)(?:s|%[57]3)(?:t|%[57]4)(?:a|%[46]1)"
              + "(?:t|%[57]4)(?:(?:=|%3d)[^;@?]*)?(?=[;@?]|$)",
          Pattern.CASE_INSENSITIVE);

  private final String value;

  Verstat(String value) {
    this.value = value;
  }

  public static String remove(String uri) {
    return PARAMETER.matcher(uri).replaceAll("");
  }

  /** Returns the URI with this value as its only verstat. */
  public String put(String uri) {
    String clean = remove(uri);
    int headers = clean.indexOf('?', clean.indexOf('@') + 1);
    int end = headers < 0 ? clean.length() : headers;
    return clean.substring(0, end) + ";verstat=" + value + clean.substring(end);
  }
}
