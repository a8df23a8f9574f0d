package dev.proxychain.benchmarks.auth;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.benchmarks.ParsedRequest;
import java.util.List;
import java.util.stream.Stream;

/** One user's real user agent, whose call a benchmark takes step by step. */
final class Phone {
  /**
   * How many phones a thread calls from in one invocation. Each request spends a token, so it is
   * made afresh, off the clock; a batch is long enough to time and small enough to stay in cache.
   */
  static final int BATCH = 128;

  private static final String NEXT_HOP = "edge";
  // Of constant width for longer than any run, so that every request has the same length.
  static final int FIRST_SERIAL = 100_000_000;

  private final Proxy proxy;
  private final Carrier carrier;
  private final String username;
  private final ClientAuthenticator client;
  private int serial = FIRST_SERIAL;
  private ParsedRequest request;
  private ClientExchange exchange;
  private List<Header> credentials = List.of();
  private List<Header> challenge = List.of();

  private Phone(Proxy proxy, Carrier carrier, boolean preemptive) {
    this.proxy = proxy;
    this.carrier = carrier;
    this.username = proxy.issuer.addUser();
    var builder =
        ClientAuthenticator.builder(username, ParsedRequest.REALM)
            .password(LocalIssuer.PASSWORD)
            .schemes(proxy.scheme.onTheWire);
    this.client = (preemptive ? builder : builder.withoutPreemptiveAnswers()).build();
    this.request = ParsedRequest.invite(username, serial);
    this.exchange = client.begin(NEXT_HOP);
  }

  static List<Phone> batch(Proxy proxy, Carrier carrier, boolean preemptive) {
    return Stream.generate(() -> new Phone(proxy, carrier, preemptive)).limit(BATCH).toList();
  }

  void dial() {
    request = ParsedRequest.invite(username, ++serial);
    exchange = client.begin(NEXT_HOP);
  }

  void addCredentials() {
    credentials = exchange.credentials(request);
  }

  Delivery send() {
    return carrier.deliver(request.with(credentials));
  }

  void dialAndGetChallenged() {
    dial();
    addCredentials();
    challenge = proxy.challenge(send());
  }

  void answerChallenge() {
    ChallengeOutcome outcome = exchange.onChallenge(challenge);
    if (outcome != ChallengeOutcome.RETRY) {
      throw new IllegalStateException("The phone gave up: " + outcome.message());
    }
    addCredentials();
  }

  /** Returns the next call's answer, which the proxy has not seen yet. */
  Delivery nextAnswer() {
    dialAndGetChallenged();
    answerChallenge();
    return send();
  }
}
