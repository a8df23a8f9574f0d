package dev.proxychain.identity.internal.passport;

import dev.proxychain.internal.sip.Verstats;

/** The URI parameter that tells a phone how verification went (3GPP TS 24.229 section 7.2A.20). */
public enum Verstat {
  PASSED("TN-Validation-Passed"),
  FAILED("TN-Validation-Failed"),
  NONE("No-TN-Validation");

  private final String value;

  Verstat(String value) {
    this.value = value;
  }

  public String value() {
    return value;
  }

  /** Returns the URI with this value as its only verstat. */
  public String put(String uri) {
    String clean = Verstats.removeFrom(uri);
    int headers = clean.indexOf('?', clean.indexOf('@') + 1);
    int end = headers < 0 ? clean.length() : headers;
    return clean.substring(0, end) + ";verstat=" + value + clean.substring(end);
  }
}
