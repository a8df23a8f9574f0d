package dev.proxychain.identity.internal.assertion;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.RequestView;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.Shaken;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.Syntax;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads Identity headers, and makes every check that needs neither a fetch nor a key. */
public record AssertionReader(
    Set<IdentityAlgorithm> algorithms,
    Duration dateWindow,
    Duration passportWindow,
    UnaryOperator<String> numberPlan,
    boolean preferAssertedIdentity) {

  // Each header can cost a fetch and a signature check.
  private static final int MAX_HEADERS = 8;
  private static final int MAX_HEADER_LENGTH = 8192;
  private static final int ES256_SIGNATURE_BYTES = 64;

  /** Returns the request's Identity values; there is at least one. */
  public static List<String> identityValues(RequestView request) throws Refusal {
    List<String> values = new ArrayList<>(1);
    for (String line : request.headers("Identity")) {
      try {
        values.addAll(line.indexOf(',') < 0 ? List.of(line) : Syntax.split(line, ','));
      } catch (MalformedException e) {
        values.add(line); // It fails when it is read, and the other headers still count.
      }
    }
    if (values.isEmpty()) {
      throw new Refusal(Kind.MISSING, "The request has no Identity header");
    }
    if (values.size() > MAX_HEADERS) {
      throw new Refusal(Kind.INVALID, "More than " + MAX_HEADERS + " Identity headers");
    }
    return values;
  }

  public Assertion read(RequestView request, String value, long now) throws Refusal {
    try {
      if (value.length() > MAX_HEADER_LENGTH) {
        throw new MalformedException("The Identity header is too long");
      }
      return HeaderValue.isQuoted(value)
          ? readRfc4474(request, value, now)
          : readPassport(request, HeaderValue.parse(value), now);
    } catch (MalformedException e) {
      throw new Refusal(Kind.INVALID, e.problem());
    }
  }

  /** RFC 4474 section 6. */
  private Assertion readRfc4474(RequestView request, String value, long now)
      throws MalformedException, Refusal {
    HeaderValue info;
    try {
      info = HeaderValue.parse(RequestFields.required(request, "Identity-Info"));
    } catch (MalformedException e) {
      throw new Refusal(Kind.CERTIFICATE_UNAVAILABLE, e.problem());
    }
    String url = CertificateUrl.unbracket(info.value());
    IdentityAlgorithm algorithm = accepted(info.parameter("alg"), false);
    long date = date(request);
    SipDate.requireFresh(date, now, dateWindow);
    NameAddress from = RequestFields.from(request);
    return new Assertion(
        algorithm,
        url,
        Rfc4474Headers.digestString(request, from.uri(), date),
        Rfc4474Headers.signature(value),
        Party.ofDomain(from.uri()),
        date,
        null,
        call(request, from));
  }

  /** RFC 8224 section 6.2. */
  private Assertion readPassport(RequestView request, HeaderValue header, long now)
      throws MalformedException, Refusal {
    Object type = header.parameter("ppt");
    requireKnown(type);
    String[] parts = HeaderValue.unfolded(header.value()).split("\\.", -1);
    if (parts.length != 3) {
      throw new MalformedException("The Identity header is neither quoted nor a PASSporT");
    }
    IdentityAlgorithm algorithm = accepted(header.parameter("alg"), true);
    String url = CertificateUrl.unbracket(header.parameter("info"));
    NameAddress from = RequestFields.from(request);
    List<Party> callers = callers(request, from);
    Party callee = Party.of(RequestFields.to(request).uri(), numberPlan);
    Claims claims;
    String input;
    if (parts[0].isEmpty() && parts[1].isEmpty()) {
      if (type != null) {
        throw new MalformedException("SHAKEN has no compact form");
      }
      claims = Claims.of(callers.get(0), callee, date(request), request.body(), null);
      input = new PassportHeader(url, false).signingInput(claims);
    } else {
      Map<?, ?> jose = PassportHeader.decode(parts[0]);
      // Some signers leave the parameter out. The signed header has the last word.
      type = type == null ? jose.get("ppt") : type;
      requireKnown(type);
      PassportHeader.requireMirror(jose, url, type);
      claims = Claims.matching(parts[1], type != null, callers, callee, request.body());
      input = parts[0] + '.' + parts[1];
    }
    SipDate.requireFresh(claims.issuedAt(), now, passportWindow);
    return new Assertion(
        algorithm,
        url,
        input.getBytes(US_ASCII),
        es256Signature(parts[2]),
        claims.caller(),
        claims.issuedAt(),
        claims.shaken(),
        call(request, from) + unsignedByPassport(request));
  }

  private static void requireKnown(@Nullable Object type) throws Refusal {
    if (type != null && !type.equals(Shaken.TYPE)) {
      throw new Refusal(Kind.UNSUPPORTED_PASSPORT, "The only PASSporTs are of unknown types");
    }
  }

  private IdentityAlgorithm accepted(@Nullable String token, boolean passport) throws Refusal {
    String name = token != null ? token : passport ? "ES256" : "rsa-sha1";
    IdentityAlgorithm algorithm = IdentityAlgorithm.fromToken(name).orElse(null);
    if (algorithm == null
        || !algorithms.contains(algorithm)
        || passport != (algorithm == IdentityAlgorithm.ES256)) {
      throw new Refusal(Kind.ALGORITHM_UNSUPPORTED, "The signature's algorithm is not accepted");
    }
    return algorithm;
  }

  private List<Party> callers(RequestView request, NameAddress from) throws MalformedException {
    List<NameAddress> asserted =
        preferAssertedIdentity
            ? NameAddress.parseAll(request.headers("P-Asserted-Identity"))
            : List.of();
    List<Party> callers = new ArrayList<>(2);
    for (NameAddress address : asserted.isEmpty() ? List.of(from) : asserted) {
      callers.add(Party.of(address.uri(), numberPlan));
    }
    return callers;
  }

  private static byte[] es256Signature(String encoded) throws MalformedException {
    try {
      byte[] signature = Base64.getUrlDecoder().decode(encoded);
      if (signature.length == ES256_SIGNATURE_BYTES) {
        return signature;
      }
    } catch (IllegalArgumentException e) {
      throw new MalformedException("The PASSporT's signature is not base64url");
    }
    throw new MalformedException("The PASSporT's signature is not 64 bytes long");
  }

  private static long date(RequestView request) throws MalformedException {
    return SipDate.parse(RequestFields.required(request, "Date"));
  }

  /** What RFC 4474 signs and a PASSporT does not, and no fork changes. */
  private static String unsignedByPassport(RequestView request) throws MalformedException {
    return '\n'
        + RequestFields.sequenceNumber(request)
        + request.method()
        + '\n'
        + String.join(",", request.headers("Contact"));
  }

  private static String call(RequestView request, NameAddress from) throws MalformedException {
    return RequestFields.callId(request) + '\n' + from.tag();
  }
}
