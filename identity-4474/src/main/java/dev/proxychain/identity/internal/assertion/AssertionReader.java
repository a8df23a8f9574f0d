package dev.proxychain.identity.internal.assertion;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.RequestView;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.internal.passport.Claims;
import dev.proxychain.identity.internal.passport.Identifier;
import dev.proxychain.identity.internal.passport.Party;
import dev.proxychain.identity.internal.passport.PassportType;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.RequestFields;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads Identity headers, and makes every check that needs neither a fetch nor a key. */
public record AssertionReader(
    Set<IdentityAlgorithm> algorithms,
    Duration dateWindow,
    Duration passportWindow,
    UnaryOperator<String> numberPlan,
    boolean preferAssertedIdentity,
    boolean shakenRules) {

  private static final int MAX_HEADER_LENGTH = 8192;
  private static final int ES256_SIGNATURE_BYTES = 64;

  public Assertion read(RequestView request, String value, long now) throws Refusal {
    try {
      if (HeaderValue.isQuoted(requireShort(value))) {
        return readRfc4474(request, value, now);
      }
      Token token = known(value);
      NameAddress from = RequestFields.from(request);
      return readPassport(token, callers(request, from), request, now);
    } catch (MalformedException e) {
      throw new Refusal(Kind.INVALID, e.problem());
    }
  }

  /** Reads a PASSporT that came with no request. */
  public Assertion read(Party caller, String value, long now) throws Refusal {
    try {
      return readPassport(known(requireShort(value)), List.of(caller), null, now);
    } catch (MalformedException e) {
      throw new Refusal(Kind.INVALID, e.problem());
    }
  }

  /**
   * Returns where a request goes.
   *
   * @param mayBeDiverted false saves reading a Request-URI that cannot matter
   */
  public Destination destinationOf(RequestView request, boolean mayBeDiverted)
      throws MalformedException {
    Party target = shakenRules || mayBeDiverted ? Party.of(request.requestUri(), numberPlan) : null;
    boolean binds = shakenRules && target != null && target.digits() != null;
    return new Destination(List.of(callee(request)), target, binds, numberPlan);
  }

  private static String requireShort(String value) throws MalformedException {
    if (value.length() > MAX_HEADER_LENGTH) {
      throw new MalformedException("The Identity header is too long");
    }
    return value;
  }

  private static Token known(String value) throws MalformedException, Refusal {
    Token token = Token.parse(value);
    if (token == null) {
      throw new Refusal(Kind.UNSUPPORTED_PASSPORT, "The only PASSporTs are of unknown types");
    }
    return token;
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

  /** A broken PASSporT that only accompanies another is skipped, as an unknown one is. */
  private Assertion readPassport(
      Token token, List<Party> callers, @Nullable RequestView request, long now)
      throws MalformedException, Refusal {
    try {
      return assertionOf(token, callers, request, now);
    } catch (MalformedException | Refusal e) {
      if (token.type().standsAlone()) {
        throw e;
      }
      throw new Refusal(Kind.UNSUPPORTED_PASSPORT, "No PASSporT vouches for the caller");
    }
  }

  /** RFC 8224 section 6.2. */
  private Assertion assertionOf(
      Token token, List<Party> callers, @Nullable RequestView request, long now)
      throws MalformedException, Refusal {
    IdentityAlgorithm algorithm = accepted(token.header().parameter("alg"), true);
    String url = CertificateUrl.unbracket(token.header().parameter("info"));
    Claims claims;
    String input;
    if (token.isCompact()) {
      if (token.type() != PassportType.PLAIN || request == null) {
        throw new MalformedException("Only a plain PASSporT in a request has a compact form");
      }
      var callees = List.of(callee(request).identifier());
      claims = Claims.of(callers.get(0).identifier(), callees, date(request), request.body(), null);
      input = new PassportHeader(url, PassportType.PLAIN).signingInput(claims);
    } else {
      PassportHeader.requireMirror(PassportHeader.decode(token.jose()), url, token.type());
      claims = token.claims();
      if (request != null) {
        claims.requireMediaOf(request.body());
      }
      input = token.jose() + '.' + token.payload();
    }
    Party caller = named(claims.caller(), callers);
    SipDate.requireFresh(claims.issuedAt(), now, passportWindow);
    Identifier diverter = claims.divertedFrom();
    return new Assertion(
        algorithm,
        url,
        input.getBytes(US_ASCII),
        es256Signature(token.signature()),
        diverter == null ? caller : diverter.party(),
        claims.issuedAt(),
        claims,
        request == null ? "" : call(request, token.type()));
  }

  /** The caller is always the request's, never the token's (RFC 8224 section 6.2.4). */
  private Party named(Identifier orig, List<Party> callers) throws MalformedException {
    for (Party caller : callers) {
      if (caller.is(orig) || (shakenRules && caller.isWrittenAs(orig))) {
        return caller.as(orig);
      }
    }
    throw new MalformedException("The PASSporT's orig is not the request's caller");
  }

  private Party callee(RequestView request) throws MalformedException {
    return Party.of(RequestFields.to(request).uri(), numberPlan);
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
        preferAssertedIdentity || shakenRules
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

  /**
   * Adds what RFC 4474 signs and a PASSporT does not, and no fork changes. Carriers send the same
   * PASSporT with the next CSeq after a 407 or a 422.
   */
  private String call(RequestView request, PassportType type) throws MalformedException {
    boolean mayRetry = shakenRules || type != PassportType.PLAIN;
    return call(request, RequestFields.from(request))
        + '\n'
        + (mayRetry ? "" : RequestFields.sequenceNumber(request))
        + request.method()
        + '\n'
        + String.join(",", request.headers("Contact"));
  }

  private static String call(RequestView request, NameAddress from) throws MalformedException {
    return RequestFields.callId(request) + '\n' + from.tag();
  }
}
