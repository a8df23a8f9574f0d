package dev.proxychain.examples.samples.proxy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;

/** Settings for a proxy on free loopback ports. */
final class Loopback {
  private Loopback() {}

  static Peer anyPort(String transport) {
    return new Peer(transport, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  static ProxySettings udp(Peer upstream, boolean stateless, Map<String, String> properties)
      throws Exception {
    return new ProxySettings(
        List.of(anyPort("udp")), upstream, stateless, SSLContext.getDefault(), properties);
  }

  static InetSocketAddress addressOf(JainSipProxy proxy) {
    return proxy.listeners().get(0).address();
  }

  // JAIN-SIP sleeps for a second as it stops.
  static void stopSoon(JainSipProxy proxy) {
    new Thread(proxy::close).start();
  }
}
