package dev.proxychain.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.Scheme;
import dev.proxychain.internal.chain.LiveChain;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.testing.TestIssuer;
import dev.proxychain.testing.TextRequest;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** What surrounds the server under test: a phone before it, a callee behind it, and an issuer. */
public final class Rig {
  static final String PASSWORD = "correct horse";

  final TestIssuer issuer;
  final UdpPeer phone;
  final UdpPeer callee;
  final InetSocketAddress server;

  private final Set<StackLimit> limits;
  private final List<TextRequest> stopped = new ArrayList<>();
  private final Caller witness;
  private int users;

  Rig(
      TestIssuer issuer,
      UdpPeer phone,
      UdpPeer callee,
      InetSocketAddress server,
      Set<StackLimit> limits) {
    this.issuer = issuer;
    this.phone = phone;
    this.callee = callee;
    this.server = server;
    this.limits = limits;
    callee.onMessage(
        message -> {
          if (message.status() == 0 && !message.isRequest("ACK")) {
            callee.respond(message, message.isRequest("INVITE") ? 180 : 200);
          }
        });
    this.witness = knownCaller();
  }

  boolean has(StackLimit limit) {
    return limits.contains(limit);
  }

  /** Returns a user whom the server has not seen yet. */
  Caller newCaller(Scheme scheme, String... aliases) {
    String username = "user" + ++users;
    issuer.user(username, PASSWORD, aliases);
    return caller(username, PASSWORD, scheme);
  }

  /** Returns a Proxychain user who has called before, and so answers pre-emptively. */
  Caller knownCaller() {
    Caller caller = newCaller(Scheme.PROXYCHAIN);
    assertForwarded(caller.answered(caller.request("MESSAGE")));
    return caller;
  }

  Caller caller(String username, String password, Scheme scheme) {
    return new Caller(phone, server, username, password, scheme);
  }

  void send(TextRequest request) {
    phone.send(request.text(), server);
  }

  /** Returns the request as the callee got it. */
  WireMessage assertForwarded(TextRequest request) {
    WireMessage response = phone.exchange(request, server);
    assertThat(response.status()).as("%s", response).isEqualTo(200);
    return callee.take(message -> message.isCopyOf(request));
  }

  /** Returns the response. That the request goes nowhere is checked when the case ends. */
  WireMessage assertRejected(TextRequest request, int status) {
    mustGoNowhere(request);
    WireMessage response = phone.exchange(request, server);
    assertThat(response.status()).as("%s", response).isEqualTo(status);
    return response;
  }

  /** Expects 400 or, from a stack with this limit, anything but success. */
  void assertMalformed(TextRequest request, StackLimit unless) {
    if (has(unless)) {
      mustGoNowhere(request);
      send(request);
      letTrafficPass();
      assertThat(phone.received(m -> m.status() / 100 == 2 && m.answers(request))).isEmpty();
    } else {
      assertRejected(request, 400);
    }
  }

  void mustGoNowhere(TextRequest request) {
    stopped.add(request);
  }

  /** Sends a good request all the way and back, behind whatever was sent before. */
  void letTrafficPass() {
    assertThat(witness.complete(witness.request("MESSAGE")).status()).isEqualTo(200);
  }

  /** Checks the requests of earlier cases too, in case one was forwarded late. */
  void assertNothingLeaked() {
    letTrafficPass();
    assertThat(callee.received(message -> stopped.stream().anyMatch(message::isCopyOf)))
        .as("requests that should have gone nowhere")
        .isEmpty();
  }

  /** Returns the counter of the user's chain at the server. */
  int counter(Caller caller) {
    CachedAccount account = issuer.cache().find(caller.username());
    assertThat(account).as("the cached account").isNotNull();
    LiveChain chain = account.chain(System.currentTimeMillis());
    assertThat(chain).as("the live chain").isNotNull();
    return chain.remaining();
  }

  /** Waits, with other traffic passing, until the issuer has been asked about this user. */
  void awaitFetch(Caller caller) {
    BooleanSupplier asked =
        () -> issuer.queries().stream().anyMatch(q -> q.accountId().equals(caller.username()));
    long deadline = System.nanoTime() + UdpPeer.PATIENCE.toNanos();
    while (!asked.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left for the fetch to start").isPositive();
      letTrafficPass();
    }
  }
}
