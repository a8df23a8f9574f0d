package dev.proxychain.internal.agent;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Digest side of one request and its retries. Not thread-safe. */
public final class DigestExchange {
  /** The most challengers that one request answers. Each adds a header to it. */
  private static final int MAX_CHALLENGERS = 8;

  /** A proxy and a registrar of one realm challenge separately (RFC 3261 section 22.3). */
  private record Challenger(String headerName, String realm) {}

  private enum State {
    /** Answered from an earlier request's challenge. */
    PREEMPTED,
    /** It challenged this request, and has not said what it makes of the answer. */
    ANSWERED,
    /** A challenger further along the path has responded, so this one accepted its answer. */
    PASSED
  }

  private record Answer(DigestSession session, State state) {}

  private final DigestAgent agent;
  private final @Nullable String nextHop;
  private final @Nullable DigestAgreement agreement;
  // In the order of the path.
  private final Map<Challenger, Answer> answers = new LinkedHashMap<>();
  private final Map<Challenger, DigestSession> offered = new LinkedHashMap<>();
  private int repeats;
  private boolean sent;
  private boolean register;

  /** Takes null for a next hop that is not the user's own proxy or registrar. */
  public DigestExchange(DigestAgent agent, @Nullable String nextHop) {
    this.agent = agent;
    this.nextHop = nextHop;
    this.agreement = nextHop == null ? null : agent.agreement;
  }

  /** Returns the headers for the next transmission. */
  public List<Header> headers(RequestView request) {
    if (!sent) {
      sent = true;
      register = request.method().equals("REGISTER");
      earlierSessions()
          .forEach(one -> answers.putIfAbsent(challenger(one), new Answer(one, State.PREEMPTED)));
    }
    List<Header> headers = new ArrayList<>(2);
    for (Answer answer : answers.values()) {
      DigestSession session = answer.session();
      if (agreement != null && isOwn(session)) {
        headers.addAll(agreement.headers(session, request));
      } else {
        headers.add(new Header(session.headerName(), session.answer(request)));
      }
    }
    return headers;
  }

  private List<DigestSession> earlierSessions() {
    List<DigestSession> earlier = nextHop == null ? null : agent.sessions.touch(sessionKey());
    if (earlier != null) {
      return earlier;
    }
    return agreement == null ? List.of() : List.of(agreement.first());
  }

  /** Starts on the challenges of another response. */
  public void clearOffers() {
    offered.clear();
  }

  /**
   * Takes one challenge of a response, of which each challenger's first usable one counts.
   *
   * @param answerName the header that the answer goes in
   * @return false if the account has no login for its realm
   */
  public boolean offer(AuthHeader challenge, String answerName) throws MalformedException {
    DigestSession session = agent.session(challenge, answerName, nextHop != null);
    if (session != null) {
      offered.putIfAbsent(challenger(session), session);
    }
    return session != null;
  }

  public boolean hasOffer() {
    return !offered.isEmpty();
  }

  public boolean hasOfferOfOwnRealm() {
    return offered.values().stream().anyMatch(this::isOwn);
  }

  /** Stops answering the own realm, which has asked for Proxychain. */
  public void leaveOwnRealm() {
    offered.values().removeIf(this::isOwn);
    answers.values().removeIf(answer -> isOwn(answer.session()));
    agent.sessions.remove(sessionKey());
  }

  /** Returns whether the own realm has asked this request for Digest. */
  public boolean wasAskedByOwnRealm() {
    return answers.values().stream()
        .anyMatch(answer -> answer.state() != State.PREEMPTED && isOwn(answer.session()));
  }

  /** Answers the offered challenges next, or returns false if one rejects this request's answer. */
  public boolean acceptOffers() {
    for (Map.Entry<Challenger, DigestSession> offer : offered.entrySet()) {
      Answer before = answers.get(offer.getKey());
      if (before != null && before.state() != State.PREEMPTED) {
        if (before.state() == State.ANSWERED && !offer.getValue().isStale()) {
          agent.sessions.remove(sessionKey());
          return false;
        }
        repeats++;
      }
      answers.put(offer.getKey(), new Answer(offer.getValue(), State.ANSWERED));
    }
    if (hasOffer()) {
      markPassed();
    }
    // Once later requests have overtaken its count, this one keeps its nonce to itself.
    if (agent.preemptive && repeats == 0 && offered.values().stream().anyMatch(this::isReusable)) {
      remember();
    }
    return true;
  }

  // A proxy whose nonces are good once challenges again, when the registrar's turn repeats one.
  private void markPassed() {
    for (Map.Entry<Challenger, Answer> entry : answers.entrySet()) {
      if (offered.containsKey(entry.getKey())) {
        return;
      }
      if (entry.getValue().state() == State.ANSWERED) {
        entry.setValue(new Answer(entry.getValue().session(), State.PASSED));
      }
    }
  }

  // One for each header, the latest, so that a realm which a carrier has left is forgotten.
  private void remember() {
    Map<String, DigestSession> byHeader = new LinkedHashMap<>();
    answers.values().stream()
        .map(Answer::session)
        .filter(this::isReusable)
        .forEach(session -> byHeader.put(session.headerName(), session));
    agent.sessions.put(sessionKey(), List.copyOf(byHeader.values()));
  }

  private boolean isReusable(DigestSession session) {
    // A callee's 401 must not be answered in advance to other callees.
    boolean fromNextHop = register || session.headerName().equals(AuthHeader.PROXY_AUTHORIZATION);
    return nextHop != null && fromNextHop && session.isReusable() && isOwn(session);
  }

  /** Returns how many challenges came from a challenger that had been answered. */
  public int repeats() {
    return repeats;
  }

  public boolean hasTooManyChallengers() {
    return answers.size() > MAX_CHALLENGERS;
  }

  private boolean isOwn(DigestSession session) {
    return agent.isOwn(session.realm());
  }

  // An agreement is with one server, and a request has one Security-Verify.
  private Challenger challenger(DigestSession session) {
    boolean agreed = agreement != null && isOwn(session);
    return new Challenger(agreed ? "" : session.headerName(), session.realm());
  }

  private String sessionKey() {
    return (register ? "registrar " : "proxy ") + nextHop;
  }
}
