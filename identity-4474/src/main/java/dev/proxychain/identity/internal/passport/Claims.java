package dev.proxychain.identity.internal.passport;

import com.google.gson.stream.JsonWriter;
import dev.proxychain.identity.Origination;
import dev.proxychain.internal.sip.MalformedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The payload of a PASSporT (RFC 8225 section 5).
 *
 * @param mediaKeys null if there is no {@code mky}
 * @param callerName {@code nam} of {@code rcd}, which is read but never written
 * @param priorities {@code auth} of {@code rph}, likewise
 */
public record Claims(
    PassportType type,
    Identifier caller,
    List<Identifier> callees,
    long issuedAt,
    @Nullable List<MediaKey> mediaKeys,
    @Nullable Origination origination,
    @Nullable Identifier divertedFrom,
    @Nullable String callerName,
    List<String> priorities) {

  /** Returns SHAKEN's claims, or with no origination plain ones. */
  public static Claims of(
      Identifier caller,
      List<Identifier> callees,
      long issuedAt,
      byte[] body,
      @Nullable Origination origination) {
    List<MediaKey> keys = MediaKey.in(body);
    return new Claims(
        origination == null ? PassportType.PLAIN : PassportType.SHAKEN,
        caller,
        callees,
        issuedAt,
        keys.isEmpty() ? null : keys,
        origination,
        null,
        null,
        List.of());
  }

  public static Claims diversion(
      Identifier caller, Identifier from, List<Identifier> to, long issuedAt) {
    return new Claims(PassportType.DIV, caller, to, issuedAt, null, null, from, null, List.of());
  }

  /** Most SHAKEN signers leave mky out, and its absence is signed too. */
  public void requireMediaOf(byte[] body) throws MalformedException {
    if (mediaKeys != null && !mediaKeys.equals(MediaKey.in(body))) {
      throw new MalformedException("The PASSporT's mky differs from the SDP's fingerprints");
    }
  }

  /** Returns whether this is a diversion of the same call from where the earlier one sent it. */
  public boolean continues(Claims earlier) {
    return divertedFrom != null
        && caller.isSameAs(earlier.caller)
        && earlier.callees.stream().anyMatch(divertedFrom::isSameAs);
  }

  /** Returns the payload in the deterministic form of RFC 8225 section 9, in base64url. */
  public String encode() {
    return Json.encode(this::writeTo);
  }

  private void writeTo(JsonWriter json) throws IOException {
    if (origination != null) {
      json.name("attest").value(origination.attestation().name());
    }
    json.name("dest").beginObject();
    writeCallees(json, "tn");
    writeCallees(json, "uri");
    json.endObject();
    if (divertedFrom != null) {
      json.name("div").beginObject();
      json.name(divertedFrom.key()).value(divertedFrom.value()).endObject();
    }
    json.name("iat").value(issuedAt);
    if (mediaKeys != null) {
      json.name("mky").beginArray();
      for (MediaKey key : mediaKeys) {
        json.beginObject().name("alg").value(key.algorithm());
        json.name("dig").value(key.digest()).endObject();
      }
      json.endArray();
    }
    json.name("orig").beginObject().name(caller.key()).value(caller.value()).endObject();
    if (origination != null) {
      json.name("origid").value(origination.id());
    }
  }

  private void writeCallees(JsonWriter json, String key) throws IOException {
    List<String> values = new ArrayList<>(callees.size());
    for (Identifier callee : callees) {
      if (callee.key().equals(key)) {
        values.add(callee.value());
      }
    }
    if (!values.isEmpty()) {
      values.sort(null);
      json.name(key).beginArray();
      for (String value : values) {
        json.value(value);
      }
      json.endArray();
    }
  }
}
