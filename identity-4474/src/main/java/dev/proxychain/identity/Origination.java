package dev.proxychain.identity;

import dev.proxychain.internal.sip.Syntax;
import java.util.UUID;

/**
 * What SHAKEN says about where one call entered the network (RFC 8588).
 *
 * @param attestation the {@code attest} claim
 * @param id the {@code origid} claim, for tracing the call back; it should be a UUID
 */
public record Origination(Attestation attestation, String id) {
  /**
   * Checks the id.
   *
   * @throws IllegalArgumentException if it is empty or holds a control character
   */
  public Origination {
    if (id.isEmpty() || Syntax.hasControlCharacter(id)) {
      throw new IllegalArgumentException("An origid is one line of text, such as a UUID");
    }
  }

  /** Returns an origination with a random id. */
  public static Origination of(Attestation attestation) {
    return new Origination(attestation, UUID.randomUUID().toString());
  }
}
