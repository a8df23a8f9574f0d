package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Scheme;
import dev.proxychain.benchmarks.testbed.rig.Site;
import java.util.concurrent.atomic.AtomicInteger;

/** An account of a {@link Site} as its phone sees it. Even ones use Proxychain, odd ones Digest. */
final class Subscriber {
  private final String name;
  private final boolean usesChains;
  private final ClientAuthenticator authenticator;
  private final AtomicInteger challenges = new AtomicInteger();

  Subscriber(int index) {
    name = Site.username(index);
    usesChains = index % 2 == 0;
    authenticator =
        ClientAuthenticator.builder(name, Site.REALM)
            .password(Site.password(index))
            .schemes(usesChains ? Scheme.PROXYCHAIN : Scheme.DIGEST)
            .build();
  }

  String name() {
    return name;
  }

  boolean usesChains() {
    return usesChains;
  }

  ClientExchange begin() {
    return authenticator.begin("proxy");
  }

  void challenged() {
    challenges.incrementAndGet();
  }

  /** A phone that loses no message is challenged once for each chain that it gets. */
  int chainReplacements() {
    return Math.max(0, challenges.get() - 1);
  }
}
