package dev.proxychain.internal.chain1;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.LiveChain.Outcome;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** A version 1 credential that a proxy has loaded, and how much of it is spent. Thread-safe. */
public final class Version1Chain {
  private final Version1Credential credential;
  private byte[] kept;
  private int counter;

  public Version1Chain(Version1Credential credential) {
    this.credential = credential;
    this.kept = credential.anchor();
    this.counter = credential.length();
  }

  public synchronized boolean isSpent() {
    return counter < Version1Hash.MIN_INDEX;
  }

  /** Returns a challenge at the counter, or null if the chain is spent. */
  public synchronized @Nullable Version1Challenge challenge(String proxy, Bytes16 nap) {
    if (isSpent()) {
      return null;
    }
    Version1Hash hash = credential.hash();
    byte[] hmac = hash.challengeHmac(credential.sessionKey(), nap, counter);
    return new Version1Challenge(hash, proxy, counter, credential.nda(), credential.ndp(), hmac);
  }

  public synchronized Outcome redeem(Version1Answer answer, String canonicalUri) {
    if (isSpent() || answer.index() != counter) {
      return Outcome.NOT_CURRENT;
    }
    Version1Hash hash = credential.hash();
    byte[] hmac =
        hash.answerHmac(credential.sessionKey(), answer.username(), canonicalUri, counter);
    if (!MessageDigest.isEqual(hmac, answer.hmac())
        || !MessageDigest.isEqual(hash.iterate(answer.response(), 1), kept)) {
      return Outcome.WRONG;
    }
    kept = answer.response();
    counter--;
    return Outcome.ACCEPTED;
  }
}
