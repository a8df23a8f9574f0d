package dev.proxychain.internal.verify;

import dev.proxychain.RefusalReason;
import dev.proxychain.Scheme;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.digest.DigestAnswer;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.Nonces.Nonce;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import java.net.InetAddress;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** A Digest answer, checked from a lease's state. */
final class DigestClaim implements Claim {
  private final DigestAnswer answer;
  private final DigestHash hash;
  private final InboundRequest inbound;
  private final DigestChallenger challenger;
  private final Leases leases;
  private final long arrivalMillis;
  private final String username;
  private final String accountId;
  private final boolean uriFits;
  private final @Nullable Lease lease;
  private final @Nullable Nonce nonce;

  DigestClaim(
      DigestAnswer answer,
      InboundRequest inbound,
      DigestChallenger challenger,
      Leases leases,
      long nowMillis)
      throws MalformedException {
    this.answer = answer;
    this.hash = answer.input().hash();
    this.inbound = inbound;
    this.challenger = challenger;
    this.leases = leases;
    this.arrivalMillis = nowMillis;
    Realm realm = inbound.realm();
    this.username = realm.accountOf(answer.name());
    this.accountId = realm.idOf(username);
    this.uriFits = DigestUri.fits(answer.input().uri(), inbound.request().requestUri(), realm);

    String text = answer.input().nonce();
    long second = nowMillis / 1000;
    this.lease = leases.of(text, hash, second);
    this.nonce =
        lease == null ? null : challenger.nonces().recognise(text, hash, lease, source(), second);
  }

  /** Returns whether this answers a later challenge, for phones that keep their old headers. */
  boolean isNewerThan(DigestClaim other) {
    return nonce != null && (other.nonce == null || nonce.serial() - other.nonce.serial() > 0);
  }

  @Override
  public Scheme scheme() {
    return Scheme.DIGEST;
  }

  @Override
  public String accountId() {
    return accountId;
  }

  @Override
  public boolean provesSource() {
    return nonce != null;
  }

  @Override
  public @Nullable Check checkWithoutAccount() {
    // Some phones repeat an INVITE's answer in its BYE. That is no guess, and no failed login.
    if (nonce == null || challenger.nonces().isUsed(nonce, answer.count())) {
      return stale(leases.current(), arrivalMillis);
    }
    return uriFits
        ? null
        : new Check.Refused(RefusalReason.DIGEST_URI_MISMATCH, "Digest URI Does Not Match");
  }

  @Override
  public Check check(CachedAccount account, long nowMillis) {
    if (lease == null || nonce == null || !uriFits) {
      return stale(leases.current(), nowMillis);
    }
    boolean covered = account.states().covers(lease, hash);
    if (!covered && !leases.wanted().contains(lease)) {
      // States are not fetched for a lease that is being retired.
      return stale(leases.current(), nowMillis);
    }
    if (!covered) {
      return account.allowsDigest() ? Check.LACKING : Check.SCHEME_NOT_ALLOWED;
    }
    byte[] state = account.states().state(lease, Ha1Kind.of(hash, !username.equals(answer.name())));
    if (state == null) {
      return Check.SCHEME_NOT_ALLOWED;
    }
    if (!MessageDigest.isEqual(
        answer.input().leasedResponse(state, inbound.request()), answer.response())) {
      return Check.WRONG;
    }
    return challenger.nonces().use(nonce, answer.count())
        ? Check.PROVEN
        : stale(leases.current(), nowMillis);
  }

  @Override
  public @Nullable Check fallback(CachedAccount account, long nowMillis) {
    for (Lease other : leases.all()) {
      if (!other.equals(lease)
          && !other.expiredAt(nowMillis / 1000)
          && account.states().covers(other, hash)) {
        return stale(other, nowMillis);
      }
    }
    return null;
  }

  private Check stale(@Nullable Lease next, long nowMillis) {
    return challenger.challenge(inbound.realm(), next, source(), true, nowMillis);
  }

  private InetAddress source() {
    return inbound.source().getAddress();
  }
}
