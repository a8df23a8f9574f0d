package dev.proxychain.identity.internal.assertion;

import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.ClaimsReader;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.internal.sip.MalformedException;
import org.jspecify.annotations.Nullable;

/** An Identity header that holds a PASSporT of a known type, taken apart. */
record Token(HeaderValue header, PassportType type, String jose, String payload, String signature) {

  /** Returns null if the type is unknown, or the PASSporT only accompanies one and is broken. */
  static @Nullable Token parse(String value) throws MalformedException {
    HeaderValue header = HeaderValue.parse(value);
    PassportType type = PassportType.of(header.parameter("ppt"));
    if (type == null) {
      return null;
    }
    String[] parts = HeaderValue.unfolded(header.value()).split("\\.", -1);
    if (parts.length != 3) {
      if (!type.standsAlone()) {
        return null;
      }
      throw new MalformedException("The Identity header is neither quoted nor a PASSporT");
    }
    if (type == PassportType.PLAIN && !parts[0].isEmpty()) {
      // Some signers leave the parameter out. The signed header has the last word.
      type = PassportType.of(PassportHeader.decode(parts[0]).get("ppt"));
    }
    return type == null ? null : new Token(header, type, parts[0], parts[1], parts[2]);
  }

  boolean isCompact() {
    return jose.isEmpty() && payload.isEmpty();
  }

  Claims claims() throws MalformedException {
    return ClaimsReader.read(payload, type);
  }
}
