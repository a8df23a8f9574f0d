package dev.proxychain.identity.internal.passport;

import dev.proxychain.internal.sip.MalformedException;
import java.util.function.UnaryOperator;

/** A party as a claim names it: a {@code tn} of digits only, or a {@code uri}. */
public record Identifier(boolean isNumber, String value) {
  public boolean isSameAs(Identifier other) {
    return isNumber == other.isNumber && value.equalsIgnoreCase(other.value);
  }

  /** Returns the party over whom a signer of this claim needs authority. */
  public Party party() throws MalformedException {
    return isNumber ? Party.of("tel:" + value, UnaryOperator.identity()) : Party.ofDomain(value);
  }

  String key() {
    return isNumber ? "tn" : "uri";
  }
}
