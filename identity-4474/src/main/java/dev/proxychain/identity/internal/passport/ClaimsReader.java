package dev.proxychain.identity.internal.passport;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.Origination;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the payload of a full PASSporT. Claims that it does not know are ignored. */
public final class ClaimsReader {
  private static final List<String> LEVELS = List.of("A", "B", "C");

  private ClaimsReader() {}

  public static Claims read(String encoded, PassportType type) throws MalformedException {
    Map<?, ?> payload = Json.decode(encoded);
    if (!(payload.get("orig") instanceof Map<?, ?> orig) || orig.size() != 1) {
      throw new MalformedException("The PASSporT's orig is not one party");
    }
    return new Claims(
        type,
        one(orig, "orig"),
        payload.get("dest") instanceof Map<?, ?> dest ? all(dest) : List.of(),
        issuedAt(payload.get("iat")),
        payload.containsKey("mky") ? mediaKeys(payload.get("mky")) : null,
        type == PassportType.SHAKEN ? origination(payload) : null,
        type == PassportType.DIV ? divertedFrom(payload) : null,
        callerName(payload),
        type == PassportType.RPH ? priorities(payload.get("rph")) : List.of());
  }

  private static Identifier one(Map<?, ?> claim, String name) throws MalformedException {
    List<Identifier> named = all(claim);
    if (named.size() != 1 || !(claim.get(named.get(0).key()) instanceof String)) {
      throw new MalformedException("The PASSporT's " + name + " is not one party");
    }
    return named.get(0);
  }

  private static List<Identifier> all(Map<?, ?> claim) {
    List<Identifier> named = new ArrayList<>(1);
    for (Object item : items(claim.get("tn"))) {
      String digits = item instanceof String number ? Party.digitsOf(number) : null;
      if (digits != null) {
        named.add(new Identifier(true, digits));
      }
    }
    for (Object item : items(claim.get("uri"))) {
      if (item instanceof String uri) {
        named.add(new Identifier(false, uri));
      }
    }
    return named;
  }

  private static List<?> items(@Nullable Object value) {
    return value instanceof List<?> list ? list : value == null ? List.of() : List.of(value);
  }

  private static long issuedAt(@Nullable Object claim) throws MalformedException {
    if (claim instanceof Long seconds && seconds >= 0) {
      return seconds;
    }
    // RFC 8224's own example has a string here, and some signers followed it.
    if (claim instanceof String text && text.length() <= 12) {
      return Long.parseLong(Syntax.number(text, "The PASSporT's iat"));
    }
    throw new MalformedException("The PASSporT has no usable iat");
  }

  private static List<MediaKey> mediaKeys(@Nullable Object claim) throws MalformedException {
    List<MediaKey> keys = new ArrayList<>();
    for (Object item : items(claim)) {
      if (!(item instanceof Map<?, ?> key
          && key.get("alg") instanceof String algorithm
          && key.get("dig") instanceof String digest)) {
        throw new MalformedException("The PASSporT's mky is malformed");
      }
      keys.add(new MediaKey(algorithm, digest));
    }
    return MediaKey.sorted(keys);
  }

  private static Origination origination(Map<?, ?> payload) throws MalformedException {
    if (payload.get("attest") instanceof String level
        && LEVELS.contains(level)
        && payload.get("origid") instanceof String id
        && isOneLine(id)) {
      return new Origination(Attestation.valueOf(level), id);
    }
    throw new MalformedException("A SHAKEN PASSporT needs attest and origid (RFC 8588 section 6)");
  }

  private static Identifier divertedFrom(Map<?, ?> payload) throws MalformedException {
    if (payload.get("div") instanceof Map<?, ?> div && !payload.containsKey("opt")) {
      return one(div, "div");
    }
    throw new MalformedException("A div PASSporT needs div, and has no opt (RFC 8946 section 3)");
  }

  /** With {@code iss} the name is a third party's word, who has no authority over the caller. */
  private static @Nullable String callerName(Map<?, ?> payload) {
    return payload.get("rcd") instanceof Map<?, ?> data
            && data.get("nam") instanceof String name
            && isOneLine(name)
            && !payload.containsKey("iss")
        ? name
        : null;
  }

  private static List<String> priorities(@Nullable Object claim) throws MalformedException {
    List<String> values = new ArrayList<>(2);
    for (Object item : claim instanceof Map<?, ?> rph ? items(rph.get("auth")) : List.of()) {
      if (!(item instanceof String value && Syntax.isToken(value))) {
        throw new MalformedException("The PASSporT's rph is malformed");
      }
      values.add(Syntax.lowerCase(value));
    }
    return values;
  }

  private static boolean isOneLine(String text) {
    return !text.isEmpty() && !Syntax.hasControlCharacter(text);
  }
}
