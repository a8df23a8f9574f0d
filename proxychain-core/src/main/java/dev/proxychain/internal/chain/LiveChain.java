package dev.proxychain.internal.chain;

import dev.proxychain.internal.bytes.Bytes16;
import org.jspecify.annotations.Nullable;

/**
 * A credential that a proxy has loaded, and how much of it is spent. Thread-safe.
 *
 * <p>A proxy holds one for each of millions of users, so the values lie flat in primitive fields.
 */
public final class LiveChain {
  /** How far from the counter an index may be. */
  public static final int WINDOW = 1024;

  /** What became of an answer. */
  public enum Outcome {
    ACCEPTED,
    /** The HMAC or the chain value is wrong. */
    WRONG,
    /** It is for another credential, or its index is used or too far ahead. */
    NOT_CURRENT
  }

  private final long ndaHigh;
  private final long ndaLow;
  private final long sessionKeyHigh;
  private final long sessionKeyLow;
  private final long helloKeyHigh;
  private final long helloKeyLow;
  private final long expiry;
  private final long np;
  private final char length;

  // Guarded by this. The kept value is x[counter].
  private long keptHigh;
  private long keptLow;
  private char counter;
  private int firstUseSecond;
  private @Nullable LateMarks marks;

  /**
   * @param np fresh random bits, which keep a credential that is loaded twice from accepting the
   *     same request twice
   */
  public LiveChain(ChainCredential credential, long np) {
    this.ndaHigh = credential.terms().nda().high();
    this.ndaLow = credential.terms().nda().low();
    this.sessionKeyHigh = credential.sessionKey().high();
    this.sessionKeyLow = credential.sessionKey().low();
    this.helloKeyHigh = credential.helloKey().high();
    this.helloKeyLow = credential.helloKey().low();
    this.expiry = credential.terms().expiry();
    this.np = np;
    this.length = (char) credential.terms().length();
    this.keptHigh = credential.anchor().high();
    this.keptLow = credential.anchor().low();
    this.counter = length;
  }

  public ChainTerms terms() {
    return new ChainTerms(new Bytes16(ndaHigh, ndaLow), length, expiry);
  }

  public Bytes16 helloKey() {
    return new Bytes16(helloKeyHigh, helloKeyLow);
  }

  /** Returns how many more requests this chain can authenticate. */
  public synchronized int remaining() {
    return counter;
  }

  public synchronized ChainUse use(long nowMillis) {
    int spent = length - counter;
    // Seconds are kept modulo 2^32, which leaves their difference right.
    int seconds = spent == 0 ? 0 : Math.max(0, (int) (nowMillis / 1000) - firstUseSecond);
    return new ChainUse(length, spent, seconds);
  }

  /** Returns a challenge at the counter, or null if the chain is spent. It moves nothing. */
  public @Nullable Challenge challenge(String realm, String proxy, Bytes16 nap) {
    int index = remaining();
    if (index == 0) {
      return null;
    }
    return new Challenge(
        realm, proxy, terms(), np, index, Challenge.hmacFor(sessionKey(), nap, np, index));
  }

  /** Checks an answer against the request's binding, and spends its index if all is right. */
  public Outcome redeem(Answer answer, byte[] binding, long nowMillis) {
    if (answer.np() != np) {
      return Outcome.NOT_CURRENT;
    }
    // The HMAC comes first, so that a stranger cannot make the proxy walk the window.
    if (!hmacFits(answer, binding)) {
      return Outcome.WRONG;
    }
    return spend(answer.index(), answer.response(), nowMillis);
  }

  public boolean hmacFits(Answer answer, byte[] binding) {
    return answer.hmac().equals(Answer.hmacFor(sessionKey(), np, answer.index(), binding));
  }

  private synchronized Outcome spend(int index, Bytes16 response, long nowMillis) {
    dropOldMarks(nowMillis);
    var nda = new Bytes16(ndaHigh, ndaLow);
    var kept = new Bytes16(keptHigh, keptLow);
    if (index <= counter && index > counter - WINDOW) {
      if (!HashChain.walk(nda, response, index - 1, counter).equals(kept)) {
        return Outcome.WRONG;
      }
      advance(index, response, nowMillis);
    } else if (marks != null && marks.has(index, counter)) {
      if (!HashChain.walk(nda, kept, counter, index - 1).equals(response)) {
        return Outcome.WRONG;
      }
      marks.clear(index);
    } else {
      return Outcome.NOT_CURRENT;
    }
    dropOldMarks(nowMillis);
    return Outcome.ACCEPTED;
  }

  private void advance(int index, Bytes16 response, long nowMillis) {
    if (counter == length) {
      firstUseSecond = (int) (nowMillis / 1000);
    }
    if (marks == null && index < counter) {
      marks = new LateMarks();
    }
    if (marks != null) {
      marks.advance(counter, index, nowMillis);
    }
    keptHigh = response.high();
    keptLow = response.low();
    counter = (char) (index - 1);
  }

  /** Frees the late marks once they are all used or have run out. */
  public synchronized void dropOldMarks(long nowMillis) {
    if (marks != null && marks.isOver(nowMillis)) {
      marks = null;
    }
  }

  private Bytes16 sessionKey() {
    return new Bytes16(sessionKeyHigh, sessionKeyLow);
  }
}
