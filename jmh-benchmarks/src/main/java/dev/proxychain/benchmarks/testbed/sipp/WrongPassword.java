package dev.proxychain.benchmarks.testbed.sipp;

import dev.proxychain.benchmarks.testbed.load.Callers;
import dev.proxychain.benchmarks.testbed.load.Generator;
import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.load.RegisterLoad;
import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.load.Tally;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.Failure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/** Shows that a proxy checks passwords. Only a refusal counts, since silence proves nothing. */
final class WrongPassword {
  private static final int MAX_RETRIES = 60;
  private static final Pattern REFUSAL = Pattern.compile("\\w+ got 40[137]");

  private WrongPassword() {}

  static void requireCallRefused(Testbed testbed, Product product, ProxyUnderTest proxy)
      throws Exception {
    var phone = new Subscriber(ServerHome.username(0), ServerHome.REALM, "wrong", Login.DIGEST);
    try (var generator = new Generator(Link.UDP, testbed.certificates())) {
      Callers caller = generator.callers(Load.of(Login.DIGEST), List.of(phone), proxy.port());
      requireRefused(
          testbed,
          product,
          () -> {
            caller.offer(1, 1);
            testbed.await("a call with a wrong password", caller::isIdle);
            return generator.take();
          });
    }
  }

  static void requireRegistrationRefused(Testbed testbed, Product product, ProxyUnderTest proxy)
      throws Exception {
    requireRefused(
        testbed,
        product,
        () -> {
          var phone = new RegisterLoad(ServerHome.REALM);
          phone.add(ServerHome.username(0), "wrong");
          return phone.run(proxy.port(), 1);
        });
  }

  private static void requireRefused(Testbed testbed, Product product, Callable<Tally> attempt)
      throws Exception {
    Tally outcome = attempt.call();
    // A proxy that is still overloaded has not looked at the password.
    for (int tries = 0; tries < MAX_RETRIES && isShed(outcome); tries++) {
      testbed.pause(Duration.ofSeconds(1));
      outcome = attempt.call();
    }
    if (outcome.challenges() == 0
        || outcome.failures().keySet().stream().noneMatch(REFUSAL.asMatchPredicate())) {
      throw new Failure(
          product.label()
              + " did not refuse a wrong password: "
              + (outcome.completed() > 0 ? "it was accepted" : outcome.failures()));
    }
  }

  private static boolean isShed(Tally outcome) {
    return outcome.failures().keySet().stream().anyMatch(reason -> reason.endsWith("got 503"));
  }
}
