package dev.proxychain.identity.internal.passport;

import dev.proxychain.identity.Attestation;

/** The claims that RFC 8588 adds. */
public record Shaken(Attestation attestation, String originationId) {
  /** The extension's name, as {@code ppt}. */
  public static final String TYPE = "shaken";
}
