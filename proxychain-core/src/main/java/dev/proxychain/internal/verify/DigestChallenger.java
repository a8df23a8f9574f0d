package dev.proxychain.internal.verify;

import static java.util.stream.Collectors.joining;

import dev.proxychain.DigestQop;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.Nonces;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.AuthHeaderWriter;
import dev.proxychain.internal.sip.Realm;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a server offers for Digest, and the challenges that say so. They need no look-up. */
public final class DigestChallenger {

  private final List<DigestHash> hashes;
  private final List<DigestQop> qops;
  private final String qopList;
  private final Nonces nonces;

  public DigestChallenger(List<DigestHash> hashes, List<DigestQop> qops, Nonces nonces) {

    this.hashes = hashes;
    this.qops = qops;
    this.qopList = qops.stream().map(DigestQop::token).collect(joining(","));
    this.nonces = nonces;
  }

  Nonces nonces() {
    return nonces;
  }

  DigestHash preferredHash() {
    return hashes.get(0);
  }

  /** Returns an empty string if no qop is offered. */
  String preferredQop() {
    return qops.isEmpty() ? "" : qops.get(0).token();
  }

  boolean offers(DigestHash hash) {
    return hashes.contains(hash);
  }

  // Old phones ignore qop, so only an offer of auth-int alone is also a demand.
  boolean accepts(@Nullable DigestQop qop) {
    return qop == DigestQop.AUTH_INT || qops.isEmpty() || qops.contains(DigestQop.AUTH);
  }

  /** Returns one challenge per algorithm, most preferred first (RFC 8760 section 2.3). */
  Check challenge(
      Realm realm, @Nullable Lease lease, InetAddress source, boolean stale, long nowMillis) {
    if (lease == null || lease.expiredAt(nowMillis / 1000)) {
      return Check.LACKING;
    }
    String suffix = nonces.newSuffix(lease, source, nowMillis / 1000);
    List<String> challenges = new ArrayList<>(hashes.size());
    for (DigestHash hash : hashes) {
      var writer =
          new AuthHeaderWriter(AuthHeader.DIGEST)
              .quoted("realm", realm.name())
              .quoted("nonce", lease.prefixFor(hash) + suffix)
              .token("algorithm", hash.token());
      if (!qops.isEmpty()) {
        writer.quoted("qop", qopList);
      }
      if (stale) {
        writer.token("stale", "true");
      }
      challenges.add(writer.toString());
    }
    return new Check.Challenged(challenges);
  }
}
