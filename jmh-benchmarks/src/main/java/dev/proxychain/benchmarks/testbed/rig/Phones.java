package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.load.Callers;
import dev.proxychain.benchmarks.testbed.load.Generator;
import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.load.Tally;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.RunningProxy;
import dev.proxychain.benchmarks.testbed.rig.Site;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.ArrayList;
import java.util.List;

/** Calls that must not fail, over UDP. Even accounts use Proxychain, odd ones Digest. */
final class Phones {
  // Each subscriber brings its own login.
  private static final Load CALLS = Load.of(Login.PROXYCHAIN).withAuthenticatedBye();

  private final Testbed testbed;
  private final Generator generator;
  private final List<Callers> steady = new ArrayList<>();

  Phones(Testbed testbed) {
    this.testbed = testbed;
    this.generator = testbed.own(new Generator(Link.UDP, testbed.certificates()));
  }

  static boolean usesChains(int index) {
    return index % 2 == 0;
  }

  static Subscriber subscriber(int index) {
    return Site.subscriber(index, usesChains(index) ? Login.PROXYCHAIN : Login.DIGEST);
  }

  /** Returns the option that sends a proxy's calls to the callee. */
  String asUpstream() {
    return "--upstream=" + generator.callees().get(Generator.DOMAIN);
  }

  /** Makes the users call in turn, until {@link #report}. */
  void keepCalling(RunningProxy proxy, List<Subscriber> users, int perSecond) {
    Callers callers = generator.callers(CALLS, users, proxy.address().getPort());
    steady.add(callers);
    callers.skippingBusyPhones().offer(perSecond, Long.MAX_VALUE);
  }

  /** Returns whether the call completed. */
  boolean callOnce(RunningProxy proxy, Subscriber user) throws Exception {
    long before = failed();
    Callers caller = generator.callers(CALLS, List.of(user), proxy.address().getPort());
    caller.offer(1, 1);
    testbed.await("a call", caller::isIdle);
    return failed() == before;
  }

  long completed() {
    return generator.read(Tally::completed);
  }

  long failed() {
    return generator.read(Tally::failed);
  }

  /** Lets the calls under way end, and then reports on all. */
  void report(Figures figures) throws Exception {
    steady.forEach(Callers::pause);
    testbed.await("the last calls", () -> steady.stream().allMatch(Callers::isIdle));
    Tally calls = generator.take();
    figures.put("completedCalls", calls.completed());
    figures.put("failedCalls", calls.failed());
    figures.put("medianSetUpMillis", calls.setUpMillis(0.5));
    figures.put("p99SetUpMillis", calls.setUpMillis(0.99));
    figures.put("slowestSetUpMillis", calls.setUpMillis(1));
    figures.expect(calls.failed() == 0, "Calls failed: " + calls.failures());
  }
}
