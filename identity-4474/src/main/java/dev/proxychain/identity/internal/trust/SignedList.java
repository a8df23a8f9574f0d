package dev.proxychain.identity.internal.trust;

import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A list in a form that the policy administrator publishes. Reading one does not verify it. */
interface SignedList<T extends SignedList<T>> {
  /** Reads a list, or throws whatever its parser throws. */
  interface Format<T> {
    T read(byte[] encoded) throws GeneralSecurityException;
  }

  /** Returns where the list says that its signer's certificate is. */
  @Nullable URI signerUrl();

  /** Returns whether this certificate may sign such a list, and has signed this one. */
  boolean isSignedBy(X509Certificate signer);

  Instant expires();

  boolean isOlderThan(T other);

  default boolean isCurrent(Instant now) {
    return now.isBefore(expires());
  }
}
