package dev.proxychain.identity.internal.trust;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.internal.signature.KeyRules;
import dev.proxychain.identity.internal.signature.Signatures;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The roots of the approved CAs: an ES256 JWT, bare or as {@code {"caList": "JWT"}}. */
final class CaList implements SignedList<CaList> {
  private final byte[] signed;
  private final byte[] signature;
  private final @Nullable URI signerUrl;
  private final long sequence;
  private final Instant expires;
  private final Set<X509Certificate> roots = new HashSet<>();

  private CaList(String[] parts) throws GeneralSecurityException {
    if (parts.length != 3) {
      throw new GeneralSecurityException("it is not a signed CA list");
    }
    JsonObject header = object(parts[0]);
    if (!member(header, "alg").getAsString().equals("ES256") || header.has("crit")) {
      throw new GeneralSecurityException("it is not signed with plain ES256");
    }
    this.signed = (parts[0] + "." + parts[1]).getBytes(US_ASCII);
    this.signature = Base64.getUrlDecoder().decode(parts[2]);
    this.signerUrl = header.has("x5u") ? URI.create(header.get("x5u").getAsString()) : null;
    JsonObject payload = object(parts[1]);
    this.sequence = member(payload, "sequence").getAsLong();
    this.expires =
        Instant.ofEpochMilli(Math.multiplyExact(member(payload, "exp").getAsLong(), 1000));
    for (JsonElement pem : member(payload, "trustList").getAsJsonArray()) {
      roots.addAll(X509Codec.certificates(pem.getAsString().getBytes(UTF_8)));
    }
  }

  static CaList read(byte[] encoded) throws GeneralSecurityException {
    String text = new String(encoded, UTF_8).strip();
    try {
      String token =
          text.startsWith("{")
              ? member(JsonParser.parseString(text).getAsJsonObject(), "caList").getAsString()
              : text;
      return new CaList(token.split("\\.", -1));
    } catch (RuntimeException e) {
      throw new GeneralSecurityException("it is not a well-formed CA list", e);
    }
  }

  private static JsonObject object(String base64) {
    return JsonParser.parseString(new String(Base64.getUrlDecoder().decode(base64), UTF_8))
        .getAsJsonObject();
  }

  private static JsonElement member(JsonObject object, String name)
      throws GeneralSecurityException {
    JsonElement value = object.get(name);
    if (value == null) {
      throw new GeneralSecurityException("it has no " + name);
    }
    return value;
  }

  Set<X509Certificate> roots() {
    return roots;
  }

  @Override
  public @Nullable URI signerUrl() {
    return signerUrl;
  }

  @Override
  public boolean isSignedBy(X509Certificate signer) {
    try {
      KeyRules.requireFit(signer.getPublicKey(), IdentityAlgorithm.ES256);
      return KeyUse.SIGNATURES.isAllowedBy(signer)
          && Signatures.verifying(
                  IdentityAlgorithm.ES256, signer.getPublicKey(), Signatures.defaultProviders())
              .verify(signed, signature);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  @Override
  public Instant expires() {
    return expires;
  }

  @Override
  public boolean isOlderThan(CaList other) {
    return sequence != other.sequence ? sequence < other.sequence : expires.isBefore(other.expires);
  }

  @Override
  public String toString() {
    return "sequence " + sequence;
  }
}
