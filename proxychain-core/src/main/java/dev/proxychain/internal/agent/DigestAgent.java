package dev.proxychain.internal.agent;

import dev.proxychain.Header;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.table.RecentMap;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One account's side of Digest, shared by all of its requests. Thread-safe. */
public final class DigestAgent {
  private static final int MAX_NEXT_HOPS = 16;

  final boolean preemptive;
  final @Nullable DigestAgreement agreement;
  // The challenges that each next hop's later requests answer in advance.
  final RecentMap<String, List<DigestSession>> sessions = new RecentMap<>(MAX_NEXT_HOPS);

  private final @Nullable DigestLogin own;
  private final Map<String, DigestLogin> otherRealms;
  private final NonceCounts counts;

  /** Takes null for {@code own} if the account does not allow Digest with its own realm. */
  public DigestAgent(
      @Nullable DigestLogin own,
      Map<String, DigestLogin> otherRealms,
      boolean preemptive,
      SecureRandom random) {
    this.own = own;
    this.otherRealms = Map.copyOf(otherRealms);
    this.preemptive = preemptive;
    this.counts = new NonceCounts(() -> Bytes16.random(random).toHex());
    this.agreement = null;
  }

  private DigestAgent(DigestAgent account, DigestAgreement agreement) {
    this.own = account.own;
    this.otherRealms = account.otherRealms;
    this.preemptive = true;
    this.counts = account.counts;
    this.agreement = agreement;
  }

  /** Returns this account for a next hop whose 494 had these headers (RFC 3329). */
  public DigestAgent agreed(String securityServer, List<Header> challenges)
      throws MalformedException {
    if (own == null) {
      throw new IllegalStateException("Add Digest to schemes() first");
    }
    if (takesAnyRealm()) {
      throw new IllegalStateException("A security agreement needs an account with a realm");
    }
    return new DigestAgent(this, new DigestAgreement(securityServer, challenges, own, counts));
  }

  public boolean takesAnyRealm() {
    return own != null && own.realm().equals(DigestLogin.ANY_REALM);
  }

  /** Returns whether the account's own secret is what answers this realm. */
  boolean isOwn(String realm) {
    return own != null
        && (takesAnyRealm() ? !otherRealms.containsKey(realm) : own.realm().equals(realm));
  }

  /**
   * Starts to answer a challenge, or returns null if the account has no login for its realm.
   *
   * @param headerName the header that the answers go in
   */
  @Nullable DigestSession session(AuthHeader challenge, String headerName, boolean viaOwnProxy)
      throws MalformedException {
    String realm = challenge.text("realm");
    if (own == null || !isOwn(realm)) {
      DigestLogin login = otherRealms.get(realm);
      return login == null ? null : new DigestSession(challenge, headerName, login, counts);
    }
    if (agreement != null && viaOwnProxy) {
      return agreement.session(challenge, headerName);
    }
    // With no realm to go by, only the next hop tells the carrier from a stranger.
    return viaOwnProxy || !takesAnyRealm()
        ? new DigestSession(challenge, headerName, own.in(realm), counts)
        : null;
  }
}
