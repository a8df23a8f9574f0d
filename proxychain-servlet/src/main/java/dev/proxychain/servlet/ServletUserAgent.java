package dev.proxychain.servlet;

import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Header;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.servlet.internal.Headers;
import dev.proxychain.servlet.internal.Retries;
import dev.proxychain.servlet.internal.ServletRequestView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import javax.servlet.ServletException;
import javax.servlet.sip.Address;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipServletResponse;
import javax.servlet.sip.SipURI;
import javax.servlet.sip.URI;

/**
 * Authenticates the requests that a servlet sends as one user. Thread-safe.
 *
 * <pre>{@code
 * agent.send(request); // in place of request.send()
 *
 * protected void doResponse(SipServletResponse response) throws ServletException, IOException {
 *   if (!agent.retry(response)) {
 *     super.doResponse(response);
 *   }
 * }
 * }</pre>
 *
 * <p>For many accounts make an agent each; any one's {@link #retry} serves the requests of all.
 * Name as the proxy only a server that you trust to see the account's credentials.
 */
public final class ServletUserAgent {
  private static final String ATTEMPTS = "dev.proxychain.attempts";
  private static final String FAILURE = "dev.proxychain.failure";

  /** A request and its retries. */
  private static final class Attempts {
    final ClientExchange exchange;
    volatile SipServletRequest latest;
    volatile List<Header> added = List.of();

    Attempts(ClientExchange exchange, SipServletRequest first) {
      this.exchange = exchange;
      this.latest = first;
    }
  }

  private final ClientAuthenticator client;
  private final String proxyHop;

  /**
   * Makes an agent for one account.
   *
   * @param proxy the user's own proxy or registrar. Only a request whose next hop has this host and
   *     port carries Proxychain headers, or the answer of an account {@linkplain
   *     ClientAuthenticator#forAnyRealm for any realm}, since whoever gets one can try to guess the
   *     password.
   */
  public ServletUserAgent(ClientAuthenticator client, SipURI proxy) {
    this.client = client;
    this.proxyHop = hopOf(proxy);
  }

  /**
   * Adds a hello or a pre-emptive answer to a finished request, and sends it. Send ACK and CANCEL
   * as usual.
   */
  public void send(SipServletRequest request) throws ServletException, IOException {
    Address route = request.getAddressHeader("Route");
    URI next = route == null ? request.getRequestURI() : route.getURI();
    boolean toProxy = next instanceof SipURI uri && hopOf(uri).equals(proxyHop);
    ClientExchange exchange = toProxy ? client.begin(proxyHop) : client.beginElsewhere();
    transmit(request, new Attempts(exchange, request));
  }

  /**
   * Sends a request again if this is a challenge that can be answered.
   *
   * @return true if it did, and the application should wait for the next response
   */
  public boolean retry(SipServletResponse response) throws ServletException, IOException {
    SipServletRequest request = response.getRequest();
    if ((response.getStatus() != 401 && response.getStatus() != 407)
        || request == null
        || !(request.getAttribute(ATTEMPTS) instanceof Attempts attempts)) {
      return false;
    }
    List<Header> challenges = new ArrayList<>();
    for (String name : List.of(AuthHeader.PROXY_AUTHENTICATE, AuthHeader.WWW_AUTHENTICATE)) {
      response.getHeaders(name).forEachRemaining(value -> challenges.add(new Header(name, value)));
    }
    ChallengeOutcome outcome = attempts.exchange.onChallenge(challenges);
    if (outcome != ChallengeOutcome.RETRY) {
      response.setAttribute(FAILURE, outcome);
      return false;
    }
    transmit(Retries.copy(request, response.getSession(), attempts.added), attempts);
    return true;
  }

  /** Returns why {@link #retry} did not answer this challenge, or empty for any other response. */
  public static Optional<ChallengeOutcome> failure(SipServletResponse response) {
    return Optional.ofNullable((ChallengeOutcome) response.getAttribute(FAILURE));
  }

  /** Returns the request's latest retry, or the request itself. That is the one to cancel. */
  public static SipServletRequest latest(SipServletRequest request) {
    return request.getAttribute(ATTEMPTS) instanceof Attempts attempts ? attempts.latest : request;
  }

  private static void transmit(SipServletRequest request, Attempts attempts) throws IOException {
    attempts.added = attempts.exchange.credentials(new ServletRequestView(request));
    attempts.added.forEach(header -> Headers.append(request, header.name(), header.value()));
    attempts.latest = request;
    request.setAttribute(ATTEMPTS, attempts);
    request.send();
  }

  private static String hopOf(SipURI uri) {
    boolean tls = uri.isSecure() || "tls".equalsIgnoreCase(uri.getTransportParam());
    int port = uri.getPort() > 0 ? uri.getPort() : tls ? 5061 : 5060;
    String host = Objects.requireNonNullElse(uri.getMAddrParam(), uri.getHost());
    return host.toLowerCase(Locale.ROOT) + ":" + port;
  }
}
