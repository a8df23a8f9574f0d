package dev.proxychain;

import dev.proxychain.internal.agent.ChainExchange;
import dev.proxychain.internal.agent.DigestAgreement;
import dev.proxychain.internal.agent.DigestLogin;
import dev.proxychain.internal.agent.DigestSession;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One request and its retries. Thread-safe.
 *
 * <p>Add {@link #credentials} to the request and send it. On a 401 or 407, call {@link
 * #onChallenge}. If that says to retry, copy the request without the headers added before, raise
 * its CSeq, give it a new branch, and start over. A retransmission is sent unchanged.
 */
public final class ClientExchange {
  private static final long PATIENCE_MILLIS = 32_000;
  private static final int MAX_REPEATS = 5;

  /** What the challenges of one response came to. */
  private static final class Reading {
    final Map<String, DigestSession> digestByRealm = new LinkedHashMap<>();
    boolean proven;
    boolean unproven;
  }

  private final ClientAuthenticator client;
  private final @Nullable String nextHop;
  private final @Nullable ChainExchange chains;
  private final @Nullable DigestAgreement agreement;
  private final long startMillis;
  private final Map<String, DigestSession> digestByRealm = new LinkedHashMap<>();
  private final Set<String> realmsThatAskedForDigest = new HashSet<>();
  private int staleChallenges;
  private boolean sent;
  private boolean register;

  ClientExchange(ClientAuthenticator client, @Nullable String nextHop) {
    this.client = client;
    this.nextHop = nextHop;
    this.chains =
        nextHop == null
            ? null
            : new ChainExchange(
                client.chains, client.version1, nextHop, client.preemptive, client.random);
    this.agreement = nextHop == null ? null : client.agreement;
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
    if (!sent) {
      sent = true;
      register = request.method().equals("REGISTER");
      DigestSession earlier = nextHop == null ? null : client.digestSessions.touch(sessionKey());
      if (earlier != null) {
        digestByRealm.put(client.realm, earlier);
      } else if (agreement != null) {
        digestByRealm.put(client.realm, agreement.first());
      }
    }
    List<Header> headers = new ArrayList<>(2);
    try {
      if (chains != null && !realmsThatAskedForDigest.contains(client.realm)) {
        headers.addAll(chains.headers(request));
      }
    } catch (MalformedException e) {
      throw new IllegalArgumentException("The request is malformed: " + e.problem(), e);
    }
    for (DigestSession session : digestByRealm.values()) {
      if (agreement != null && session.realm().equals(client.realm)) {
        headers.addAll(agreement.headers(session, request));
      } else {
        headers.add(new Header(session.headerName(), session.answer(request)));
      }
    }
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
    challenges.forEach(challenge -> read(challenge, reading));
    if (reading.proven) {
      reading.digestByRealm.remove(client.realm);
      digestByRealm.remove(client.realm);
      client.digestSessions.remove(sessionKey());
    } else if (reading.unproven && !reading.digestByRealm.containsKey(client.realm)) {
      return ChallengeOutcome.NETWORK_NOT_AUTHENTICATED;
    } else if (reading.digestByRealm.isEmpty()) {
      return ChallengeOutcome.NO_USABLE_CHALLENGE;
    }
    for (DigestSession session : reading.digestByRealm.values()) {
      if (!adopt(session)) {
        return ChallengeOutcome.CREDENTIALS_REJECTED;
      }
    }
    boolean stuck =
        staleChallenges >= MAX_REPEATS || (chains != null && chains.repeats() >= MAX_REPEATS);
    return stuck ? ChallengeOutcome.GAVE_UP : ChallengeOutcome.RETRY;
  }

  private void read(Header challenge, Reading reading) {
    String answerName =
        challenge.name().equalsIgnoreCase(AuthHeader.PROXY_AUTHENTICATE)
            ? AuthHeader.PROXY_AUTHORIZATION
            : AuthHeader.AUTHORIZATION;
    boolean pc = AuthHeader.hasScheme(challenge.value(), AuthHeader.PC);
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
    String realm = header.text("realm");
    DigestLogin login = client.digestLogins.get(realm);
    if (login == null) {
      reading.unproven |= realm.equals(client.realm);
    } else if (!reading.digestByRealm.containsKey(realm)) {
      String clientNonce = Bytes16.random(client.random).toHex();
      reading.digestByRealm.put(
          realm,
          agreement != null && realm.equals(client.realm)
              ? agreement.session(header, answerName, clientNonce)
              : new DigestSession(header, answerName, login, clientNonce));
    }
  }

  /** Returns false if the realm has rejected an answer to a challenge of this same exchange. */
  private boolean adopt(DigestSession session) {
    if (!realmsThatAskedForDigest.add(session.realm())) {
      if (!session.isStale()) {
        client.digestSessions.remove(sessionKey());
        return false;
      }
      staleChallenges++;
    }
    digestByRealm.put(session.realm(), session);
    // A callee's 401 must not be answered in advance to other callees.
    boolean fromNextHop = register || session.headerName().equals(AuthHeader.PROXY_AUTHORIZATION);
    // Once later requests have overtaken its count, this one keeps its nonce to itself.
    if (client.preemptive
        && staleChallenges == 0
        && nextHop != null
        && fromNextHop
        && session.isReusable()
        && session.realm().equals(client.realm)) {
      client.digestSessions.put(sessionKey(), session);
    }
    return true;
  }

  private String sessionKey() {
    return (register ? "registrar " : "proxy ") + nextHop;
  }
}
