package dev.proxychain;

import dev.proxychain.internal.agent.ChainExchange;
import dev.proxychain.internal.agent.DigestExchange;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request and its retries, for a SIP stack that has no adapter. Thread-safe.
 *
 * <p>Add {@link #credentials} to the request and send it. On a 401 or 407, call {@link
 * #onChallenge}. If that says to retry, copy the request without the headers added before, raise
 * its CSeq, give it a new branch, and start over. A retransmission is sent unchanged.
 *
 * <p>Send the headers only to the next hop that the exchange began with, and keep them out of logs:
 * whoever reads one can try to guess the password from it.
 */
public final class ClientExchange {
  private static final long PATIENCE_MILLIS = 32_000;
  private static final int MAX_REPEATS = 5;

  /** What the challenges of one response say of the network. */
  private static final class Reading {
    boolean proven;
    boolean unproven;
  }

  private final ClientAuthenticator client;
  private final @Nullable ChainExchange chains;
  private final DigestExchange digest;
  private final long startMillis;

  ClientExchange(ClientAuthenticator client, @Nullable String nextHop) {
    this.client = client;
    this.chains =
        nextHop == null
            ? null
            : new ChainExchange(
                client.chains, client.version1, nextHop, client.preemptive, client.random);
    this.digest = new DigestExchange(client.digest, nextHop);
    this.startMillis = client.clock.millis();
  }

  /**
   * Returns the headers to add to the next transmission; none for ACK and CANCEL. Call this last:
   * the Request-URI, From, To, Call-ID, CSeq, Contact, Expires, Refer-To and body must not change
   * afterwards.
   *
   * @throws IllegalArgumentException if one of those is malformed
   */
  public synchronized List<Header> credentials(RequestView request) {
    if (request.method().equals("ACK") || request.method().equals("CANCEL")) {
      return List.of();
    }
    List<Header> headers = new ArrayList<>(2);
    try {
      if (chains != null && !digest.wasAskedByOwnRealm()) {
        headers.addAll(chains.headers(request));
      }
    } catch (MalformedException e) {
      throw new IllegalArgumentException("The request is malformed: " + e.problem(), e);
    }
    headers.addAll(digest.headers(request));
    return headers;
  }

  /**
   * Takes the challenges in the response to the last transmission.
   *
   * @param challenges every WWW-Authenticate and Proxy-Authenticate header, in order
   */
  public synchronized ChallengeOutcome onChallenge(List<Header> challenges) {
    if (Math.abs(client.clock.millis() - startMillis) >= PATIENCE_MILLIS) {
      return ChallengeOutcome.GAVE_UP;
    }
    var reading = new Reading();
    digest.clearOffers();
    challenges.forEach(challenge -> read(challenge, reading));
    if (reading.proven) {
      digest.leaveOwnRealm();
    } else if (reading.unproven && !digest.hasOfferOfOwnRealm()) {
      return ChallengeOutcome.NETWORK_NOT_AUTHENTICATED;
    } else if (!digest.hasOffer()) {
      return ChallengeOutcome.NO_USABLE_CHALLENGE;
    }
    if (!digest.acceptOffers()) {
      return ChallengeOutcome.CREDENTIALS_REJECTED;
    }
    boolean stuck =
        digest.repeats() >= MAX_REPEATS
            || digest.hasTooManyChallengers()
            || (chains != null && chains.repeats() >= MAX_REPEATS);
    return stuck ? ChallengeOutcome.GAVE_UP : ChallengeOutcome.RETRY;
  }

  private void read(Header challenge, Reading reading) {
    String answerName =
        challenge.name().equalsIgnoreCase(AuthHeader.PROXY_AUTHENTICATE)
            ? AuthHeader.PROXY_AUTHORIZATION
            : AuthHeader.AUTHORIZATION;
    boolean pc =
        AuthHeader.hasScheme(challenge.value(), AuthHeader.PC) && !client.digest.takesAnyRealm();
    try {
      if (pc) {
        readPc(AuthHeader.parse(challenge.value()), answerName, reading);
      } else if (AuthHeader.hasScheme(challenge.value(), AuthHeader.DIGEST)) {
        readDigest(AuthHeader.parse(challenge.value()), answerName, reading);
      }
    } catch (MalformedException e) {
      // A Digest challenge that we cannot use is skipped (RFC 8760 section 2.4).
      reading.unproven |= pc;
    }
  }

  private void readPc(AuthHeader header, String answerName, Reading reading)
      throws MalformedException {
    boolean otherRealm = header.has("v") && !header.text("realm").equals(client.realm);
    if (!reading.proven && !otherRealm) {
      reading.proven = chains != null && chains.accept(header, answerName);
    }
    reading.unproven |= !reading.proven;
  }

  private void readDigest(AuthHeader header, String answerName, Reading reading)
      throws MalformedException {
    if (!digest.offer(header, answerName) && header.text("realm").equals(client.realm)) {
      // From a network that has spoken Proxychain, this is a downgrade and no plain Digest server.
      reading.unproven |= client.chains != null && client.chains.hasProvenNetwork();
    }
  }
}
