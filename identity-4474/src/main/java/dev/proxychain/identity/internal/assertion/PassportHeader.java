package dev.proxychain.identity.internal.assertion;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.Header;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Json;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.table.RecentMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The JOSE header of a PASSporT, and the Identity parameters that mirror it (RFC 8224 4.1). */
public final class PassportHeader {
  // A signer sends the same header with every call.
  private static final RecentMap<String, Map<?, ?>> DECODED = new RecentMap<>(512);
  private static final int MAX_REMEMBERED_LENGTH = 512;

  private final String encoded;
  private final String parameters;

  public PassportHeader(String certificateUrl, PassportType type) {
    String ppt = type.token();
    this.encoded =
        Json.encode(
            json -> {
              json.name("alg").value("ES256");
              if (ppt != null) {
                json.name("ppt").value(ppt);
              }
              json.name("typ").value("passport").name("x5u").value(certificateUrl);
            });
    this.parameters =
        ";info=<" + certificateUrl + ">;alg=ES256" + (ppt == null ? "" : ";ppt=" + ppt);
  }

  /** Returns the text that a signature over these claims covers. */
  public String signingInput(Claims claims) {
    return encoded + '.' + claims.encode();
  }

  public Draft draft(Claims claims, boolean compact) {
    String input = signingInput(claims);
    String shown = compact ? "." : input;
    return new Draft(
        input.getBytes(US_ASCII),
        signature ->
            List.of(
                new Header(
                    "Identity",
                    shown + '.' + Json.BASE64_URL.encodeToString(signature) + parameters)));
  }

  static Map<?, ?> decode(String encoded) throws MalformedException {
    Map<?, ?> header = DECODED.touch(encoded);
    if (header == null) {
      header = Json.decode(encoded);
      if (encoded.length() <= MAX_REMEMBERED_LENGTH) {
        DECODED.put(encoded, header);
      }
    }
    return header;
  }

  /** Checks that a received header says what the unsigned parameters say. */
  static void requireMirror(Map<?, ?> header, String certificateUrl, PassportType type)
      throws MalformedException {
    if (!"ES256".equals(header.get("alg"))
        || !"passport".equals(header.get("typ"))
        || header.containsKey("crit")) {
      throw new MalformedException("The token is not an ES256 PASSporT");
    }
    if (!certificateUrl.equals(header.get("x5u"))
        || !Objects.equals(type.token(), header.get("ppt"))) {
      throw new MalformedException("The PASSporT's x5u or ppt differs from the header's parameter");
    }
  }
}
