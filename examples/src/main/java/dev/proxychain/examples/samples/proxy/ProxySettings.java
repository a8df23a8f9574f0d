package dev.proxychain.examples.samples.proxy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How to run a {@link JainSipProxy}.
 *
 * @param listeners at most one for each transport; port 0 is any free port
 * @param upstream gets every new request; with none, the proxy is the registrar
 * @param stateless whether to forward without transactions (RFC 3261 16.11)
 * @param tls the proxy's certificate, and the authorities that it trusts for the upstream's
 * @param stackProperties JAIN-SIP properties that replace the proxy's defaults
 */
public record ProxySettings(
    List<Peer> listeners,
    @Nullable Peer upstream,
    boolean stateless,
    SSLContext tls,
    Map<String, String> stackProperties) {

  public ProxySettings {
    listeners = List.copyOf(listeners);
    stackProperties = Map.copyOf(stackProperties);
    long transports = listeners.stream().map(Peer::transport).distinct().count();
    if (listeners.isEmpty() || transports < listeners.size()) {
      throw new IllegalArgumentException("Listen on one address for each transport that you use");
    }
    if (listeners.stream().anyMatch(each -> each.address().getAddress().isAnyLocalAddress())) {
      throw new IllegalArgumentException(
          "Listen on an address that phones can reach, since it goes into Via and Record-Route");
    }
  }

  /**
   * Returns the listeners' hosts, which phones write in place of the realm. Give them to the
   * authenticator's {@code domains}.
   */
  public List<String> hosts() {
    return listeners.stream()
        .flatMap(own -> Stream.of(own.host(), own.address().getHostString()))
        .distinct()
        .toList();
  }
}
