package dev.proxychain.identity.internal.trust;

import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;

/** The seconds in which every certificate of a path is valid, both ends included. */
public record Validity(long first, long last) {
  public static Validity of(List<X509Certificate> path) {
    long first = Instant.MIN.getEpochSecond();
    long last = Instant.MAX.getEpochSecond();
    for (X509Certificate certificate : path) {
      first = Math.max(first, certificate.getNotBefore().toInstant().getEpochSecond());
      last = Math.min(last, certificate.getNotAfter().toInstant().getEpochSecond());
    }
    return new Validity(first, last);
  }

  public boolean includes(long second) {
    return first <= second && second <= last;
  }

  @Override
  public String toString() {
    return "from " + Instant.ofEpochSecond(first) + " to " + Instant.ofEpochSecond(last);
  }
}
