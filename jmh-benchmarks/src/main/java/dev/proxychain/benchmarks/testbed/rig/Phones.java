package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Callers;
import dev.proxychain.benchmarks.testbed.load.Generator;
import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.benchmarks.testbed.load.Login;
import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.load.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Calls through a running proxy. Even accounts use Proxychain, odd ones Digest. */
public final class Phones {
  private final Testbed testbed;
  private final Load calls;
  private final Generator generator;
  private final List<Callers> steady = new ArrayList<>();

  public Phones(Testbed testbed) {
    this(testbed, Link.UDP);
  }

  public Phones(Testbed testbed, Link toProxy) {
    // Each subscriber brings its own login.
    this.calls = Load.of(Login.PROXYCHAIN).withAuthenticatedBye().withCallerSide(toProxy);
    this.testbed = testbed;
    this.generator = testbed.own(new Generator(Link.UDP, testbed.certificates()));
  }

  public static boolean usesChains(int index) {
    return index % 2 == 0;
  }

  public static Subscriber subscriber(int index) {
    return subscriber(index, ServerHome.password(index));
  }

  public static Subscriber subscriber(int index, String password) {
    Login login = usesChains(index) ? Login.PROXYCHAIN : Login.DIGEST;
    return new Subscriber(ServerHome.username(index), ServerHome.REALM, password, login);
  }

  public static List<Subscriber> subscribers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Phones::subscriber).toList();
  }

  /** Loses this share of the datagrams that callers and callee send, and of those sent to them. */
  public void loseDatagrams(double share) {
    generator.loseDatagrams(share);
  }

  /** Returns the option that sends a proxy's calls to the callee. */
  public String asUpstream() {
    return "--upstream=" + generator.callees().get(Generator.DOMAIN);
  }

  /** Makes the users call in turn, until {@link #finish}. */
  public void keepCalling(RunningProxy proxy, List<Subscriber> users, int perSecond) {
    Callers callers = generator.callers(calls, users, proxy.address().getPort());
    steady.add(callers);
    callers.skippingBusyPhones().offer(perSecond, Long.MAX_VALUE);
  }

  /** Returns whether the call completed. */
  public boolean callOnce(RunningProxy proxy, Subscriber user) throws Exception {
    long before = failed();
    Callers caller = generator.callers(calls, List.of(user), proxy.address().getPort());
    caller.offer(1, 1);
    testbed.await("a call", caller::isIdle);
    return failed() == before;
  }

  public long completed() {
    return generator.read(Tally::completed);
  }

  public long failed() {
    return generator.read(Tally::failed);
  }

  /** Returns what has happened since the last take, and lets the calls go on. */
  public Tally take() {
    return generator.take();
  }

  /** Lets the calls under way end, and returns what has happened since the last take. */
  public Tally finish() throws Exception {
    steady.forEach(Callers::pause);
    testbed.await("the last calls", () -> steady.stream().allMatch(Callers::isIdle));
    return take();
  }

  /** Finishes, and reports on all calls. None may have failed. */
  public void report(Figures figures) throws Exception {
    Tally calls = finish();
    figures.put("completedCalls", calls.completed());
    figures.put("failedCalls", calls.failed());
    figures.put("medianSetUpMillis", calls.setUpMillis(0.5));
    figures.put("p99SetUpMillis", calls.setUpMillis(0.99));
    figures.put("slowestSetUpMillis", calls.setUpMillis(1));
    figures.expect(calls.failed() == 0, "Calls failed: " + calls.failures());
  }
}
