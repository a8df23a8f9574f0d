package dev.proxychain.identity.internal.passport;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.sip.Verstats;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A verdict as the text of a request's headers, for every adapter. */
public final class VerdictHeaders {
  /** The headers that carry a verstat. */
  public static final List<String> ADDRESSES = List.of("From", "P-Asserted-Identity");

  /** The headers that pass SHAKEN's claims on (3GPP TS 24.229), and an older spelling. */
  public static final List<String> ORIGINATION =
      List.of("Attestation-Info", "Origination-Id", "P-Attestation-Indicator");

  private static final int MAX_TEXT_LENGTH = 128;
  private static final Pattern STIR_REASON =
      Pattern.compile("STIR\\s*(;.*)?", Pattern.CASE_INSENSITIVE);

  private VerdictHeaders() {}

  /**
   * Returns header names, each with the values that replace it; none means that it goes.
   *
   * @param trustedSender whether what the sender says of an unsigned call's origin stands
   */
  public static Map<String, List<String>> of(
      RequestView request, IdentityPolicy policy, IdentityVerdict verdict, boolean trustedSender)
      throws MalformedException {
    Map<String, List<String>> marks = besideAddresses(request, policy, verdict, trustedSender);
    for (String name : ADDRESSES) {
      List<String> marked = new ArrayList<>(2);
      for (String value : values(request, name)) {
        marked.add(Verstats.rewrite(value, uri -> policy.mark(uri, verdict)));
      }
      marks.put(name, marked);
    }
    return marks;
  }

  /** The same without From and P-Asserted-Identity. */
  public static Map<String, List<String>> besideAddresses(
      RequestView request, IdentityPolicy policy, IdentityVerdict verdict, boolean trustedSender) {
    Map<String, List<String>> marks = new LinkedHashMap<>();
    boolean unsigned =
        verdict instanceof IdentityFailure failure
            && failure.kind() == IdentityFailure.Kind.MISSING;
    if (!(unsigned && trustedSender)) {
      ORIGINATION.forEach(name -> marks.put(name, new ArrayList<>(1)));
    }
    marks.put("Reason", othersReasons(request));
    for (Header header : IdentityPolicy.headers(verdict)) {
      marks.computeIfAbsent(header.name(), name -> new ArrayList<>(1)).add(header.value());
    }
    if (!policy.keepsPriority(request, verdict)) {
      marks.put("Resource-Priority", List.of());
    }
    return marks;
  }

  /** The same for a request that has its verstats, to give the validated number its signed name. */
  public static Map<String, List<String>> names(RequestView request, VerifiedIdentity identity)
      throws MalformedException {
    Map<String, List<String>> marks = new LinkedHashMap<>();
    String name = identity.callerName().orElse("");
    if (name.isEmpty() || name.length() > MAX_TEXT_LENGTH) {
      return marks;
    }
    String quoted = '"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    for (String header : ADDRESSES) {
      List<String> named = new ArrayList<>(2);
      for (String value : values(request, header)) {
        NameAddress address = NameAddress.parse(value);
        var parts = new ArrayList<>(address.parameters());
        parts.add(0, quoted + " <" + address.uri() + ">");
        boolean validated = address.uri().equals(Verstat.PASSED.put(address.uri()));
        named.add(validated ? String.join(";", parts) : value);
      }
      marks.put(header, named);
    }
    return marks;
  }

  /** Returns the attestation that a trusted sender asks for, if that is lower than the limit. */
  public static Attestation attestationIn(RequestView request, Attestation limit) {
    for (Attestation lower : List.of(Attestation.C, Attestation.B)) {
      for (String name : List.of("Attestation-Info", "P-Attestation-Indicator")) {
        if (lower.compareTo(limit) > 0
            && request.headers(name).stream().anyMatch(lower.name()::equalsIgnoreCase)) {
          return lower;
        }
      }
    }
    return limit;
  }

  public static @Nullable String originationIdIn(RequestView request) {
    List<String> ids = request.headers("Origination-Id");
    return ids.size() == 1 && ids.get(0).length() <= MAX_TEXT_LENGTH && Syntax.isToken(ids.get(0))
        ? ids.get(0)
        : null;
  }

  /** Returns whether a value of Reason is a verifier's (RFC 9410). */
  public static boolean isStirReason(String value) {
    return STIR_REASON.matcher(value).matches();
  }

  /** A Reason that cannot be read could hide a verifier's, and is no cause to refuse the call. */
  private static List<String> othersReasons(RequestView request) {
    try {
      List<String> reasons = values(request, "Reason");
      reasons.removeIf(VerdictHeaders::isStirReason);
      return reasons;
    } catch (MalformedException e) {
      return new ArrayList<>(1);
    }
  }

  private static List<String> values(RequestView request, String name) throws MalformedException {
    List<String> values = new ArrayList<>(2);
    for (String line : request.headers(name)) {
      values.addAll(Syntax.split(line, ','));
    }
    return values;
  }
}
