package dev.proxychain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.credential.CredentialCache.Mode;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.testing.ManualClock;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** An issuer, a server and a way to send it requests. Its addresses are never connected to. */
final class Rig {
  static final String PASSWORD = "correct horse";
  static final String HOP = "proxy";
  static final InetSocketAddress HOME = new InetSocketAddress("192.0.2.1", 5060);
  static final InetSocketAddress ELSEWHERE = new InetSocketAddress("198.51.100.7", 5060);

  final ManualClock clock = new ManualClock();
  final List<FailedLogin> failedLogins = new ArrayList<>();
  final TestIssuer issuer;
  final Authenticator server;
  private final AtomicInteger calls = new AtomicInteger();

  Rig() {
    this(builder -> builder);
  }

  Rig(UnaryOperator<Authenticator.Builder> settings) {
    this(Mode.ON_DEMAND, settings);
  }

  Rig(Mode mode, UnaryOperator<Authenticator.Builder> settings) {
    issuer = new TestIssuer(mode, clock).user("alice", PASSWORD);
    var listener =
        new AuthenticationListener() {
          @Override
          public void onFailedLogin(FailedLogin failure) {
            failedLogins.add(failure);
          }
        };
    server =
        settings
            .apply(Authenticator.builder().credentials(issuer).clock(clock).listener(listener))
            .build();
  }

  ClientAuthenticator.Builder user(String username, String password) {
    return ClientAuthenticator.builder(username, TestIssuer.REALM).password(password).clock(clock);
  }

  ClientAuthenticator.Builder alice() {
    return user("alice", PASSWORD);
  }

  /** Returns a user agent that, like an ordinary phone, waits for a Digest challenge each time. */
  ClientAuthenticator phone(String username, String password) {
    return user(username, password).schemes(Scheme.DIGEST).withoutPreemptiveAnswers().build();
  }

  TextRequest invite() {
    return invite("alice");
  }

  TextRequest invite(String from) {
    return TextRequest.of("INVITE", from, "call-" + calls.incrementAndGet());
  }

  CompletableFuture<Verdict> sendAsync(TextRequest request, InetSocketAddress source) {
    Arrival arrival = Arrival.from(source).asDatagram(() -> ByteBuffer.wrap(request.bytes()));
    return server.authenticate(request, arrival, Runnable::run);
  }

  Verdict send(TextRequest request, InetSocketAddress source) {
    return sendAsync(request, source).join();
  }

  Verdict send(TextRequest request) {
    return send(request, HOME);
  }

  /** Sends a request with nothing lost, answering challenges, and returns the last verdict. */
  static Verdict complete(
      ClientAuthenticator client, TextRequest request, Function<TextRequest, Verdict> server) {
    ClientExchange exchange = client.begin(HOP);
    while (true) {
      Verdict verdict = server.apply(signed(exchange, request));
      if (!(verdict instanceof Verdict.Challenge challenge)
          || exchange.onChallenge(challenge.headers()) != ChallengeOutcome.RETRY) {
        return verdict;
      }
    }
  }

  Verdict complete(ClientAuthenticator client, TextRequest request, InetSocketAddress source) {
    return complete(client, request, transmission -> send(transmission, source));
  }

  Verdict complete(ClientAuthenticator client, TextRequest request) {
    return complete(client, request, HOME);
  }

  /** Gets a challenge and returns the request that answers it, unsent. */
  TextRequest answered(ClientAuthenticator client, TextRequest request) {
    ClientExchange exchange = client.begin(HOP);
    assertThat(exchange.onChallenge(challengesIn(send(signed(exchange, request)))))
        .isEqualTo(ChallengeOutcome.RETRY);
    return signed(exchange, request);
  }

  /** Returns a user agent that has made one call, and so can answer without a challenge. */
  ClientAuthenticator primedAlice() {
    ClientAuthenticator alice = alice().build();
    assertThat(status(complete(alice, invite()))).isEqualTo(200);
    return alice;
  }

  static TextRequest signed(ClientAuthenticator client, TextRequest request) {
    return signed(client.begin(HOP), request);
  }

  static TextRequest signed(ClientExchange exchange, TextRequest request) {
    TextRequest result = request;
    for (Header header : exchange.credentials(request)) {
      result = result.with(header.name(), header.value());
    }
    return result;
  }

  /** Returns the verdict's status code, with 200 for an acceptance. */
  static int status(Verdict verdict) {
    return verdict instanceof Verdict.Rejection rejection ? rejection.status() : 200;
  }

  static List<Header> challengesIn(Verdict verdict) {
    assertThat(verdict).isInstanceOf(Verdict.Challenge.class);
    return ((Verdict.Challenge) verdict).headers();
  }

  static String parameter(Verdict challenge, String name) {
    return parameter(challengesIn(challenge).get(0).value(), name);
  }

  static String parameter(TextRequest request, String name) {
    return parameter(request.headers("Proxy-Authorization").get(0), name);
  }

  static String parameter(String headerValue, String name) {
    try {
      return AuthHeader.parse(headerValue).optional(name);
    } catch (MalformedException e) {
      throw new AssertionError(e);
    }
  }

  static List<Header> proxyChallenge(String... values) {
    return List.of(values).stream().map(value -> new Header("Proxy-Authenticate", value)).toList();
  }
}
