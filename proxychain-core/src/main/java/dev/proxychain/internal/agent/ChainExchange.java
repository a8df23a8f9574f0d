package dev.proxychain.internal.agent;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.Answer;
import dev.proxychain.internal.chain.Challenge;
import dev.proxychain.internal.chain.Hello;
import dev.proxychain.internal.chain.RequestBinding;
import dev.proxychain.internal.chain1.Version1Challenge;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Proxychain side of one request and its retries, in either version. Not thread-safe. */
public final class ChainExchange {
  /** Writes the answer to a verified challenge, once the request that carries it is known. */
  private interface Reply {
    Header to(RequestView request) throws MalformedException;
  }

  private record Position(long chain, int index) {}

  private final @Nullable ChainAgent version2;
  private final @Nullable Version1Agent version1;
  private final String nextHop;
  private final boolean preemptive;
  private final SecureRandom random;

  private @Nullable Bytes16 lastNap;
  private @Nullable Reply reply;
  private @Nullable Position lastPosition;
  private int repeats;

  public ChainExchange(
      @Nullable ChainAgent version2,
      @Nullable Version1Agent version1,
      String nextHop,
      boolean preemptive,
      SecureRandom random) {
    this.version2 = version2;
    this.version1 = version1;
    this.nextHop = nextHop;
    this.preemptive = preemptive;
    this.random = random;
  }

  /** Returns the headers for the next transmission: an answer if there is one, else hellos. */
  public List<Header> headers(RequestView request) throws MalformedException {
    Reply due = reply;
    reply = null;
    if (due != null) {
      return List.of(due.to(request));
    }
    String name =
        request.method().equals("REGISTER")
            ? AuthHeader.AUTHORIZATION
            : AuthHeader.PROXY_AUTHORIZATION;
    Bytes16 nap = freshNap();
    List<Header> hellos = new ArrayList<>(2);
    if (version2 != null) {
      Hello hello = version2.hello(nap);
      Answer answer =
          preemptive ? version2.preempt(nextHop, hello, RequestBinding.of(request)) : null;
      hellos.add(new Header(name, answer != null ? answer.encode() : hello.encode()));
    }
    if (version1 != null) {
      hellos.add(new Header(name, version1.hello(nap).encode()));
    }
    return hellos;
  }

  /**
   * Returns whether a challenge proves the network, and if so answers it next.
   *
   * @param answerName the header that the answer goes in
   */
  public boolean accept(AuthHeader header, String answerName) throws MalformedException {
    Bytes16 nap = lastNap;
    if (nap == null) {
      return false;
    }
    if (header.has("v")) {
      return version2 != null && acceptVersion2(version2, Challenge.parse(header), nap, answerName);
    }
    return version1 != null
        && acceptVersion1(version1, Version1Challenge.parse(header), nap, answerName);
  }

  private boolean acceptVersion2(ChainAgent agent, Challenge challenge, Bytes16 nap, String name) {
    SpendableChain chain = agent.verify(nextHop, challenge, nap);
    if (chain == null) {
      return false;
    }
    moveTo(new Position(challenge.np(), challenge.index()));
    reply =
        request -> {
          byte[] binding = RequestBinding.of(request);
          return new Header(
              name, chain.answer(challenge.index(), agent.hello(freshNap()), binding).encode());
        };
    return true;
  }

  private boolean acceptVersion1(
      Version1Agent agent, Version1Challenge challenge, Bytes16 nap, String name) {
    if (!agent.verify(challenge, nap)) {
      return false;
    }
    moveTo(new Position(challenge.ndp().high(), challenge.index()));
    reply =
        request -> {
          String uri = RequestBinding.canonicalUri(request.requestUri());
          return new Header(name, agent.answer(challenge, uri, nap).encode());
        };
    return true;
  }

  /** Returns how many challenges have repeated the one before. */
  public int repeats() {
    return repeats;
  }

  private void moveTo(Position position) {
    repeats += position.equals(lastPosition) ? 1 : 0;
    lastPosition = position;
  }

  private Bytes16 freshNap() {
    lastNap = Bytes16.random(random);
    return lastNap;
  }
}
