package dev.proxychain.internal.verify;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.Refusal;
import dev.proxychain.RefusalReason;
import dev.proxychain.RequestView;
import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.digest.DigestAnswer;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds, among a request's credentials, the one claim that this server will check. Checking only
 * one keeps a request from carrying several guesses.
 *
 * @param proxy this server's name
 * @param chain whether version 2 is on
 * @param version1 null if version 1 is off
 * @param digest null if Digest is off
 */
public record Claims(
    Realms realms,
    String proxy,
    boolean chain,
    @Nullable Version1Hash version1,
    @Nullable DigestChallenger digest) {

  /** The most credentials headers in one request. */
  public static final int MAX_HEADERS = 16;

  /** Returns the claim of the strongest scheme that is on, or null if there is none. */
  public @Nullable Claim find(InboundRequest inbound, Leases leases, long nowMillis)
      throws MalformedException {
    List<AuthHeader> ours = ourHeaders(inbound.request(), inbound.realm());
    AuthHeader second = chain ? onlyPc(ours, true) : null;
    if (second != null) {
      return new ChainClaim(second, inbound, proxy);
    }
    if (version1 != null) {
      AuthHeader first = onlyPc(ours, false);
      if (first != null) {
        return new Version1Claim(first, inbound, proxy, version1);
      }
    }
    return digest == null ? null : newestDigest(ours, inbound, digest, leases, nowMillis);
  }

  /** Returns what a request with no claim gets. A phone never sees a PC challenge. */
  public Check whenNone(InboundRequest inbound, Leases leases, long nowMillis) {
    return digest == null
        ? new Check.Refused(RefusalReason.SCHEME_NOT_OFFERED, "Proxychain Required")
        : digest.challenge(
            inbound.realm(), leases.current(), inbound.source().getAddress(), false, nowMillis);
  }

  /**
   * Returns what is wrong with the credentials of a request that has no claim, or null if it has
   * made no try yet. Its phone will answer the next challenge in the same way.
   */
  public @Nullable Refusal whyNone(InboundRequest inbound) throws MalformedException {
    Refusal found = null;
    for (AuthHeader header : credentialsIn(inbound.request())) {
      boolean ours = isFor(header, inbound.realm());
      // A hello for our realm only asks whether we have its scheme.
      if (isPc(header) ? !ours : !requireNonNullElse(header.optional("response"), "").isEmpty()) {
        found =
            new Refusal(
                ours ? RefusalReason.SCHEME_NOT_OFFERED : RefusalReason.WRONG_REALM,
                inbound.source(),
                inbound.realm().name(),
                inbound.realm().accountOf(requireNonNullElse(header.optional("username"), "")));
      }
      if (ours) {
        return found != null && found.reason() != RefusalReason.WRONG_REALM ? found : null;
      }
    }
    return found;
  }

  /**
   * Returns whether a header value holds credentials for a realm of ours, in any scheme of ours.
   */
  public boolean isOurs(String value) {
    try {
      if (!isKnownScheme(value)) {
        return false;
      }
      AuthHeader header = AuthHeader.parse(value);
      String name = header.optional("realm");
      return isFor(
          header,
          requireNonNullElse(name == null ? null : realms.named(name), realms.defaultRealm()));
    } catch (MalformedException e) {
      return false;
    }
  }

  List<AuthHeader> ourHeaders(RequestView request, Realm realm) throws MalformedException {
    List<AuthHeader> ours = credentialsIn(request);
    for (int n = ours.size() - 1; n >= 0; n--) {
      if (!isFor(ours.get(n), realm)) {
        ours.remove(n);
      }
    }
    return ours;
  }

  /** Returns the credentials in our schemes, for whatever realm. */
  static List<AuthHeader> credentialsIn(RequestView request) throws MalformedException {
    List<String> values = new ArrayList<>(request.headers(AuthHeader.PROXY_AUTHORIZATION));
    values.addAll(request.headers(AuthHeader.AUTHORIZATION));
    if (values.size() > MAX_HEADERS) {
      throw new MalformedException("Too many credentials headers");
    }
    List<AuthHeader> headers = new ArrayList<>(values.size());
    for (String value : values) {
      if (isKnownScheme(value)) {
        headers.add(AuthHeader.parse(value));
      }
    }
    return headers;
  }

  private static boolean isKnownScheme(String value) {
    return AuthHeader.hasScheme(value, AuthHeader.PC)
        || AuthHeader.hasScheme(value, AuthHeader.DIGEST);
  }

  private boolean isFor(AuthHeader header, Realm realm) throws MalformedException {
    if (isPc(header) && !header.has("v")) {
      // A version 1 hello names no realm, and is sent to the first hop only.
      return !header.has("realm") || header.text("realm").equals(proxy);
    }
    // Some phones open with a Digest placeholder that names none.
    return realm.name().equals(isPc(header) ? header.text("realm") : header.optional("realm"));
  }

  private static boolean isPc(AuthHeader header) {
    return header.scheme().equalsIgnoreCase(AuthHeader.PC);
  }

  private static @Nullable AuthHeader onlyPc(List<AuthHeader> ours, boolean versioned)
      throws MalformedException {
    AuthHeader found = null;
    for (AuthHeader header : ours) {
      if (isPc(header) && header.has("v") == versioned) {
        if (found != null) {
          throw new MalformedException("Repeated PC credentials");
        }
        found = header;
      }
    }
    return found;
  }

  private @Nullable Claim newestDigest(
      List<AuthHeader> ours,
      InboundRequest inbound,
      DigestChallenger offer,
      Leases leases,
      long nowMillis)
      throws MalformedException {
    DigestClaim newest = null;
    for (AuthHeader header : ours) {
      DigestHash hash = DigestHash.named(header.optional("algorithm"));
      // IMS phones open with an empty response or none, which is no answer yet (3GPP TS 24.229).
      if (isPc(header)
          || hash == null
          || !offer.offers(hash)
          || !header.has("response")
          || header.text("response").isEmpty()) {
        continue;
      }
      DigestAnswer answer = DigestAnswer.parse(header, hash);
      if (offer.accepts(answer.qop())) {
        var claim = new DigestClaim(answer, inbound, offer, leases, nowMillis);
        newest = newest == null || claim.isNewerThan(newest) ? claim : newest;
      }
    }
    return newest;
  }
}
