package dev.proxychain.examples.samples.proxy;

import dev.proxychain.Authenticator;
import dev.proxychain.testing.conformance.ServerConformance;
import dev.proxychain.testing.conformance.StackLimit;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Nested;

/** The shared wire-level cases, against the sample proxy. */
class SampleConformanceTest {
  abstract static class Cases extends ServerConformance {
    private final boolean stateless;
    private JainSipProxy proxy;

    Cases(boolean stateless) {
      this.stateless = stateless;
    }

    @Override
    protected InetSocketAddress start(Authenticator authenticator, InetSocketAddress nextHop)
        throws Exception {
      proxy =
          JainSipProxy.start(
              Loopback.udp(new Peer("udp", nextHop), stateless, Map.of()), authenticator);
      return Loopback.addressOf(proxy);
    }

    // JAIN-SIP drops a request with no From.
    @Override
    protected Set<StackLimit> limits() {
      return Set.of(StackLimit.HIDES_MALFORMED_TEXT);
    }

    @Override
    protected void stop() {
      proxy.close();
    }
  }

  @Nested
  class Stateful extends Cases {
    Stateful() {
      super(false);
    }
  }

  @Nested
  class Stateless extends Cases {
    Stateless() {
      super(true);
    }
  }
}
