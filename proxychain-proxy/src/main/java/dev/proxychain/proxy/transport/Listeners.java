package dev.proxychain.proxy.transport;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All of a proxy's listeners, and so the addresses that are its own. */
public final class Listeners {
  private final List<Listener> all;
  private final Map<Integer, Listener> byId = new HashMap<>();

  public Listeners(List<Listener> all) {
    this.all = List.copyOf(all);
    for (Listener listener : all) {
      if (byId.put(listener.id(), listener) != null) {
        throw new IllegalArgumentException(
            listener.endpoint() + " cannot be told from another listener; give it another port");
      }
    }
  }

  public List<Listener> all() {
    return all;
  }

  /** Returns the hosts under which this proxy is reached. They count as its realm. */
  public List<String> hosts() {
    return all.stream()
        .flatMap(listener -> Stream.of(listener.host(), listener.endpoint().host()))
        .distinct()
        .toList();
  }

  /** Returns the TCP listener at a UDP one's address, which can connect even if it is not open. */
  public Listener tcpBeside(Listener udp) {
    var tcp = new Listener(Transport.TCP, udp.bound(), udp.host(), udp.port());
    return byId.getOrDefault(tcp.id(), tcp);
  }

  @Nullable Listener withId(int id) {
    return byId.get(id);
  }

  /** Returns whether a listener has this port, where 0 stands for a URI that names none. */
  public boolean hasPort(int port) {
    return port == 0 || all.stream().anyMatch(l -> l.port() == port || l.bound().getPort() == port);
  }

  /** Returns whether one of our own Via headers would name this host and port. */
  public boolean hasSentBy(String host, int port) {
    for (Listener listener : all) {
      if (listener.port() == port && listener.host().equalsIgnoreCase(host)) {
        return true;
      }
    }
    return false;
  }
}
