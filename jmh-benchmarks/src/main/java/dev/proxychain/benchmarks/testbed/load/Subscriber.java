package dev.proxychain.benchmarks.testbed.load;

import dev.proxychain.ClientAuthenticator;
import dev.proxychain.ClientExchange;
import dev.proxychain.Scheme;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** An account as its phone sees it. */
public final class Subscriber {
  private static final SecureRandom RANDOM = newRandom();

  private final String name;
  private final String realm;
  private final @Nullable ClientAuthenticator authenticator;
  private final AtomicInteger challenges = new AtomicInteger();

  public Subscriber(String name, String realm, String password, Login login) {
    this.name = name;
    this.realm = realm;
    var phone = ClientAuthenticator.builder(name, realm).password(password).random(RANDOM);
    authenticator =
        switch (login) {
          case NONE -> null;
          case DIGEST -> phone.schemes(Scheme.DIGEST).withoutPreemptiveAnswers().build();
          case DIGEST_UNCHALLENGED -> phone.schemes(Scheme.DIGEST).build();
          case PROXYCHAIN -> phone.build();
          case PROXYCHAIN_CHALLENGED -> phone.withoutPreemptiveAnswers().build();
          case PROXYCHAIN_1 -> phone.schemes(Scheme.PROXYCHAIN_V1_MD5).build();
        };
  }

  // The default one makes a system call for every other nonce.
  private static SecureRandom newRandom() {
    try {
      return SecureRandom.getInstance("SHA1PRNG");
    } catch (NoSuchAlgorithmException absent) {
      return new SecureRandom();
    }
  }

  String name() {
    return name;
  }

  String realm() {
    return realm;
  }

  /** Returns null if it does not authenticate. */
  @Nullable ClientExchange begin() {
    return begin("proxy");
  }

  /** The same for a phone that has several proxies. */
  @Nullable ClientExchange begin(String proxy) {
    return authenticator == null ? null : authenticator.begin(proxy);
  }

  void challenged() {
    challenges.incrementAndGet();
  }

  /** Returns how many challenges it has answered. */
  public int challenges() {
    return challenges.get();
  }
}
