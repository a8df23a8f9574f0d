package dev.proxychain.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.Scheme;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import java.net.InetSocketAddress;

/** A user, by default of example.com, who authenticates to one server through a {@link UdpPeer}. */
public final class Caller {
  private final UdpPeer peer;
  private final InetSocketAddress server;
  private final String username;
  private final ClientAuthenticator client;

  public Caller(
      UdpPeer peer, InetSocketAddress server, String username, String password, Scheme scheme) {
    this(peer, server, username, TestIssuer.REALM, password, scheme);
  }

  public Caller(
      UdpPeer peer,
      InetSocketAddress server,
      String username,
      String realm,
      String password,
      Scheme scheme) {
    this.peer = peer;
    this.server = server;
    this.username = username;
    this.client =
        ClientAuthenticator.builder(username, realm).password(password).schemes(scheme).build();
  }

  public String username() {
    return username;
  }

  /** Returns a new request from this user, with no credentials. */
  public TextRequest request(String method) {
    return peer.request(method, username);
  }

  /** Adds what a first transmission carries: a hello, a pre-emptive answer, or nothing. */
  public TextRequest opening(TextRequest request) {
    return withCredentials(request, client.begin("server"));
  }

  /** Sends the request, expects a challenge, and returns the retry without sending it. */
  public TextRequest answered(TextRequest request) {
    ClientExchange exchange = client.begin("server");
    WireMessage challenge = peer.exchange(withCredentials(request, exchange), server);
    assertThat(challenge.status()).as("%s", challenge).isIn(401, 407);
    assertThat(exchange.onChallenge(challenge.challenges())).isEqualTo(ChallengeOutcome.RETRY);
    return withCredentials(Dialogs.retry(request), exchange);
  }

  /** Sends the request, answers what challenges can be answered, and returns the last response. */
  public WireMessage complete(TextRequest request) {
    ClientExchange exchange = client.begin("server");
    for (TextRequest attempt = request; ; attempt = Dialogs.retry(attempt)) {
      WireMessage response = peer.exchange(withCredentials(attempt, exchange), server);
      if (response.challenges().isEmpty()
          || exchange.onChallenge(response.challenges()) != ChallengeOutcome.RETRY) {
        return response;
      }
    }
  }

  private static TextRequest withCredentials(TextRequest request, ClientExchange exchange) {
    TextRequest result = request;
    for (Header header : exchange.credentials(request)) {
      result = result.with(header.name(), header.value());
    }
    return result;
  }
}
