package dev.proxychain.internal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.RequestView;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.digest.DigestAnswer;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.DigestInput;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SecurityMechanism;
import java.security.MessageDigest;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;

/** A server's side of the {@code digest} mechanism of RFC 3329. Thread-safe. */
public final class AgreedDigest {
  private final Claims claims;
  private final CredentialCache cache;
  private final Clock clock;
  private final DigestHash hash;
  private final String qop;

  public AgreedDigest(Claims claims, DigestChallenger offer, CredentialCache cache, Clock clock) {
    this.claims = claims;
    this.cache = cache;
    this.clock = clock;
    this.hash = offer.preferredHash();
    this.qop = offer.preferredQop();
  }

  /** Returns its parameters for Security-Server. */
  public String parameters() {
    return ";d-alg=" + hash.token() + (qop.isEmpty() ? "" : ";d-qop=" + qop);
  }

  /**
   * Returns whether a request that Digest has authenticated as this account used the agreed
   * algorithm and qop, and whether its {@code d-ver} covers this Security-Server.
   */
  public boolean protects(
      RequestView request, CachedAccount account, String securityServer, String digestVerify)
      throws MalformedException {
    // With several, the one that is checked here might not be the one that was accepted.
    List<AuthHeader> ours = claims.ourHeaders(request, claims.realms().of(account.accountId()));
    if (ours.size() != 1 || DigestHash.named(ours.get(0).optional("algorithm")) != hash) {
      return false;
    }
    DigestAnswer answer = DigestAnswer.parse(ours.get(0), hash);
    DigestInput input = answer.input();
    Lease lease = cache.leases().of(input.nonce(), hash, clock.millis() / 1000);
    if (lease == null || !input.qop().equalsIgnoreCase(qop)) {
      return false;
    }
    Ha1Kind kind = Ha1Kind.of(hash, !AccountIds.nameOf(account.accountId()).equals(answer.name()));
    byte[] state = account.states().state(lease, kind);
    if (state == null) {
      return false;
    }
    byte[] right =
        input.leasedResponse(state, request, SecurityMechanism.asDigested(securityServer));
    return MessageDigest.isEqual(
        HexFormat.of().formatHex(right).getBytes(UTF_8), digestVerify.getBytes(UTF_8));
  }
}
