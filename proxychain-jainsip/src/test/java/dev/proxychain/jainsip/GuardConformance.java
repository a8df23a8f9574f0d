package dev.proxychain.jainsip;

import dev.proxychain.Authenticator;
import dev.proxychain.jainsip.testing.TestProxy;
import dev.proxychain.jainsip.testing.TestStack;
import dev.proxychain.testing.conformance.ServerConformance;
import dev.proxychain.testing.conformance.StackLimit;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The shared wire-level cases, against a guarded proxy. */
abstract class GuardConformance extends ServerConformance {
  private final boolean stateful;
  private final Map<String, String> settings;
  private TestStack own;

  GuardConformance(boolean stateful, Map<String, String> settings) {
    this.stateful = stateful;
    this.settings = new HashMap<>(settings);
    this.settings.put(TestStack.DIALOGS, "off");
  }

  @Override
  protected InetSocketAddress start(Authenticator authenticator, InetSocketAddress nextHop)
      throws Exception {
    own = new TestStack("udp", settings);
    ServerGuard.Builder guard = ServerGuard.builder(authenticator);
    own.provider.addSipListener(
        (stateful ? guard : guard.stateless())
            .build()
            .protect(own.stack, new TestProxy(own, nextHop, stateful)));
    return own.address;
  }

  // JAIN-SIP drops a request with no From. ServerGuardTest holds bad credentials to 400.
  @Override
  protected Set<StackLimit> limits() {
    return Set.of(StackLimit.HIDES_MALFORMED_TEXT);
  }

  @Override
  protected void stop() {
    own.close();
  }
}
