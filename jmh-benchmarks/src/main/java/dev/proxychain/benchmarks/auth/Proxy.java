package dev.proxychain.benchmarks.auth;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.Header;
import dev.proxychain.Verdict;
import java.util.List;

/** An authenticator for one scheme, with its issuer. Thread-safe. */
final class Proxy {
  final AuthScheme scheme;
  final LocalIssuer issuer;
  private final Authenticator authenticator;

  Proxy(AuthScheme scheme) {
    this.scheme = scheme;
    this.issuer = new LocalIssuer(scheme.fetching);
    this.authenticator =
        Authenticator.builder().credentials(issuer).schemes(scheme.onTheWire).build();
  }

  /** Fails the run unless the request spends a fresh token: a retransmission does not count. */
  AuthenticatedUser accept(Delivery delivery) {
    Verdict verdict = decide(delivery);
    if (verdict instanceof Verdict.Accepted accepted && !accepted.retransmission()) {
      return accepted.user();
    }
    throw new IllegalStateException("Expected a first acceptance, but got " + verdict);
  }

  /** Fails the run unless the request is challenged. */
  List<Header> challenge(Delivery delivery) {
    Verdict verdict = decide(delivery);
    if (verdict instanceof Verdict.Challenge challenge) {
      return challenge.headers();
    }
    throw new IllegalStateException("Expected a challenge, but got " + verdict);
  }

  private Verdict decide(Delivery delivery) {
    return authenticator.authenticate(delivery.request(), delivery.arrival(), Runnable::run).join();
  }
}
