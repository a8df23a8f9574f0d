package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.benchmarks.testbed.load.Link;
import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.rig.Phones;
import dev.proxychain.benchmarks.testbed.rig.RunningProxy;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import java.util.ArrayList;
import java.util.List;

/** One proxy in a 256 MB heap, with honest phones that keep calling through it. */
final class LoadedProxy {
  private static final String STATELESS = "stateless";
  static final List<String> MODES = List.of("stateful", STATELESS);

  private final Testbed testbed;
  private final String mode;
  private final ServerHome serverHome;
  private final int serverPort;
  private final String[] options;
  private final Phones honest;
  private final Phones probes;
  private RunningProxy proxy;

  /** Listens for UDP and TCP on one port, which it keeps across restarts. */
  LoadedProxy(Testbed testbed, String mode, ServerHome serverHome, int serverPort, Link link)
      throws Exception {
    this.testbed = testbed;
    this.mode = mode;
    this.serverHome = serverHome;
    this.serverPort = serverPort;
    this.honest = new Phones(testbed, link);
    this.probes = new Phones(testbed);
    String address = Testbed.LOOPBACK + ":" + Testbed.freePort();
    List<String> args =
        new ArrayList<>(
            List.of("--listen=udp://" + address, "--listen=tcp://" + address, honest.asUpstream()));
    if (mode.equals(STATELESS)) {
      args.add("--stateless");
    }
    this.options = args.toArray(String[]::new);
    this.proxy =
        RunningProxy.start(testbed, serverHome.bundle(ServerHome.EDGE), serverPort, 0, options);
  }

  String mode() {
    return mode;
  }

  RunningProxy proxy() {
    return proxy;
  }

  Phones honest() {
    return honest;
  }

  void keepCalling(int users, int perSecond) {
    honest.keepCalling(proxy, Phones.subscribers(0, users), perSecond);
  }

  /** Returns whether one call completes. It counts apart from the honest phones' calls. */
  boolean admits(Subscriber caller) throws Exception {
    return probes.callOnce(proxy, caller);
  }

  /** Starts it again, after it has ended. */
  void start() throws Exception {
    proxy = RunningProxy.start(testbed, serverHome.bundle(ServerHome.EDGE), serverPort, 0, options);
  }
}
