package dev.proxychain.sample;

import dev.proxychain.Authenticator;
import dev.proxychain.servlet.ServletAuthenticator;
import dev.proxychain.testing.conformance.ServerConformance;
import dev.proxychain.testing.conformance.StackLimit;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;

class ServletConformanceTest extends ServerConformance {
  private Container container;

  @Override
  protected InetSocketAddress start(Authenticator authenticator, InetSocketAddress nextHop)
      throws Exception {
    ScriptedServlet.authenticator = ServletAuthenticator.builder(authenticator).build();
    ScriptedServlet.application = ScriptedServlet.proxyingTo(nextHop);
    container = new Container(true);
    container.deploy(ScriptedServlet.class, Map.of());
    return container.address();
  }

  @Override
  protected void stop() throws Exception {
    container.close();
  }

  @Override
  protected Set<StackLimit> limits() {
    return Set.of(
        StackLimit.HIDES_MALFORMED_TEXT,
        StackLimit.COLLAPSES_REPEATS,
        StackLimit.MISREADS_FOLDED_SCHEME);
  }
}
