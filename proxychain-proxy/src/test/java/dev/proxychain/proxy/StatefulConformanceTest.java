package dev.proxychain.proxy;

import dev.proxychain.Authenticator;
import dev.proxychain.testing.conformance.ServerConformance;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;

class StatefulConformanceTest extends ServerConformance {
  private SipProxy proxy;

  ProxyBuilder builder() {
    return SipProxy.builder();
  }

  @Override
  protected InetSocketAddress start(Authenticator authenticator, InetSocketAddress nextHop)
      throws IOException {
    proxy =
        builder()
            .listen("udp://127.0.0.1:0")
            .upstream("udp://127.0.0.1:" + nextHop.getPort())
            .authenticator(authenticator)
            .probeInterval(Duration.ofHours(1))
            .start();
    return proxy.address();
  }

  @Override
  protected void stop() {
    proxy.close();
  }
}
