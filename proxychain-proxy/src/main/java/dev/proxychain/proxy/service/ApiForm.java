package dev.proxychain.proxy.service;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.VerifiedIdentity;

/** The two spellings of the HTTP API. Each adds its own members to an answer. */
public enum ApiForm {
  /** ATIS-1000082. */
  ATIS("identity") {
    @Override
    void describe(ApiError error, JsonObject answer) {
      var variables = new JsonArray();
      error.variables.forEach(variables::add);
      var exception = new JsonObject();
      exception.addProperty("messageId", error.code.messageId);
      exception.addProperty("text", error.code.text);
      exception.add("variables", variables);
      boolean ofPolicy = error.code.messageId.startsWith("POL");
      answer.add(
          "requestError", wrap(ofPolicy ? "policyException" : "serviceException", exception));
    }

    @Override
    void describe(IdentityVerdict verdict, JsonObject answer) {
      answer.addProperty("verstat", IdentityPolicy.verstat(verdict));
      if (verdict instanceof IdentityFailure failure) {
        answer.addProperty("reasoncode", failure.status());
        answer.addProperty("reasontext", failure.reason());
        answer.addProperty("reasondesc", failure.detail());
      } else {
        addOrigination((VerifiedIdentity) verdict, answer);
      }
    }
  },

  /** 3GPP TS 24.229 annex V. */
  THREE_GPP("identityHeader") {
    @Override
    void describe(ApiError error, JsonObject answer) {
      answer.addProperty("error", error.getMessage());
    }

    @Override
    void describe(IdentityVerdict verdict, JsonObject answer) {
      answer.addProperty("verstatValue", IdentityPolicy.verstat(verdict));
      var result = new JsonObject();
      result.addProperty("ppt", "shaken");
      if (verdict instanceof IdentityFailure failure) {
        result.addProperty("status", "fail");
        result.addProperty("reasonCode", failure.status());
        result.addProperty("reasonText", failure.reason());
        result.addProperty("reasonDescription", failure.detail());
      } else {
        var identity = (VerifiedIdentity) verdict;
        result.addProperty("status", "pass");
        result.add("validClaims", claimsOf(identity));
        addDiversions(identity, answer);
      }
      var results = new JsonArray();
      results.add(wrap("verifyResult", result));
      answer.add("verifyResults", results);
    }
  };

  /** The member that holds the value of an Identity header. */
  final String identityName;

  ApiForm(String identityName) {
    this.identityName = identityName;
  }

  abstract void describe(ApiError error, JsonObject answer);

  abstract void describe(IdentityVerdict verdict, JsonObject answer);

  static JsonObject wrap(String name, JsonElement value) {
    var object = new JsonObject();
    object.add(name, value);
    return object;
  }

  private static void addOrigination(VerifiedIdentity identity, JsonObject object) {
    identity.attestation().ifPresent(level -> object.addProperty("attest", level.name()));
    identity.originationId().ifPresent(id -> object.addProperty("origid", id));
  }

  private static JsonObject claimsOf(VerifiedIdentity identity) {
    var claims = new JsonObject();
    addOrigination(identity, claims);
    claims.addProperty("iat", identity.signedAt().getEpochSecond());
    claims.add("orig", party(identity.telephoneNumber().orElse(identity.address())));
    return claims;
  }

  private static void addDiversions(VerifiedIdentity identity, JsonObject answer) {
    var diversions = new JsonArray();
    for (String from : identity.divertedFrom()) {
      JsonObject diversion = wrap("div", party(from));
      diversion.addProperty("verstatValue", "TN-Validation-Passed");
      diversions.add(diversion);
    }
    if (!diversions.isEmpty()) {
      answer.add("divResult", diversions);
    }
  }

  private static JsonObject party(String name) {
    var party = new JsonObject();
    party.addProperty(name.indexOf(':') < 0 ? "tn" : "uri", name);
    return party;
  }
}
