package dev.proxychain.identity.internal.passport;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.proxychain.identity.Attestation;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The payload of a PASSporT (RFC 8225 section 5) for one request. */
public final class Claims {
  private static final List<String> LEVELS = List.of("A", "B", "C");

  private final Party caller;
  private final Party callee;
  private final long issuedAt;
  private final List<MediaKey> mediaKeys;
  private final @Nullable Shaken shaken;

  private Claims(
      Party caller, Party callee, long issuedAt, List<MediaKey> keys, @Nullable Shaken shaken) {
    this.caller = caller;
    this.callee = callee;
    this.issuedAt = issuedAt;
    this.mediaKeys = keys;
    this.shaken = shaken;
  }

  public static Claims of(
      Party caller, Party callee, long issuedAt, byte[] body, @Nullable Shaken shaken) {
    return new Claims(caller, callee, issuedAt, MediaKey.in(body), shaken);
  }

  /**
   * Reads the payload of a full PASSporT, which must describe this very request (RFC 8224 section
   * 6.2.4).
   *
   * @param callers the addresses under which the request presents its caller
   */
  public static Claims matching(
      String encoded, boolean isShaken, List<Party> callers, Party callee, byte[] body)
      throws MalformedException {
    Map<?, ?> payload = Json.decode(encoded);
    if (!(payload.get("dest") instanceof Map<?, ?> dest)
        || !(namesNumber(dest, callee) || namesUri(dest, callee))) {
      throw new MalformedException("The PASSporT's dest is not the request's To");
    }
    // Most SHAKEN signers leave mky out, and its absence is signed too.
    List<MediaKey> keys = payload.containsKey("mky") ? MediaKey.in(body) : List.of();
    if (payload.containsKey("mky") && !keys.equals(mediaKeys(payload.get("mky")))) {
      throw new MalformedException("The PASSporT's mky differs from the SDP's fingerprints");
    }
    return new Claims(
        caller(payload.get("orig"), callers),
        callee,
        issuedAt(payload.get("iat")),
        keys,
        isShaken ? shaken(payload) : null);
  }

  private static Party caller(@Nullable Object claim, List<Party> callers)
      throws MalformedException {
    if (claim instanceof Map<?, ?> orig
        && orig.size() == 1
        && orig.values().iterator().next() instanceof String) {
      for (Party caller : callers) {
        if (namesNumber(orig, caller)) {
          return caller.as(true);
        }
        if (namesUri(orig, caller)) {
          return caller.as(false);
        }
      }
    }
    throw new MalformedException("The PASSporT's orig is not the request's caller");
  }

  private static boolean namesNumber(Map<?, ?> claim, Party party) {
    for (Object item : items(claim.get("tn"))) {
      String digits = item instanceof String number ? Party.digitsOf(number) : null;
      if (digits != null && digits.equals(party.digits())) {
        return true;
      }
    }
    return false;
  }

  private static boolean namesUri(Map<?, ?> claim, Party party) {
    for (Object item : items(claim.get("uri"))) {
      if (item instanceof String uri && uri.equalsIgnoreCase(party.uri())) {
        return true;
      }
    }
    return false;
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

  private static Shaken shaken(Map<?, ?> payload) throws MalformedException {
    if (payload.get("attest") instanceof String level
        && LEVELS.contains(level)
        && payload.get("origid") instanceof String id
        && !id.isEmpty()
        && !Syntax.hasControlCharacter(id)) {
      return new Shaken(Attestation.valueOf(level), id);
    }
    throw new MalformedException("A SHAKEN PASSporT needs attest and origid (RFC 8588 section 6)");
  }

  /** Returns the payload in the deterministic form of RFC 8225 section 9, in base64url. */
  public String encode() {
    return Json.encode(this::writeTo);
  }

  private void writeTo(JsonGenerator json) throws IOException {
    if (shaken != null) {
      json.writeStringField("attest", shaken.attestation().name());
    }
    json.writeObjectFieldStart("dest");
    json.writeArrayFieldStart(callee.isNumber() ? "tn" : "uri");
    json.writeString(callee.isNumber() ? callee.digits() : callee.uri());
    json.writeEndArray();
    json.writeEndObject();
    json.writeNumberField("iat", issuedAt);
    if (!mediaKeys.isEmpty()) {
      json.writeArrayFieldStart("mky");
      for (MediaKey key : mediaKeys) {
        json.writeStartObject();
        json.writeStringField("alg", key.algorithm());
        json.writeStringField("dig", key.digest());
        json.writeEndObject();
      }
      json.writeEndArray();
    }
    json.writeObjectFieldStart("orig");
    json.writeFieldName(caller.isNumber() ? "tn" : "uri");
    json.writeString(caller.isNumber() ? caller.digits() : caller.uri());
    json.writeEndObject();
    if (shaken != null) {
      json.writeStringField("origid", shaken.originationId());
    }
  }

  public Party caller() {
    return caller;
  }

  public long issuedAt() {
    return issuedAt;
  }

  public @Nullable Shaken shaken() {
    return shaken;
  }
}
