package dev.proxychain.identity.internal.fetch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Predicate;

/**
 * Connects to public addresses only. It looks a name up once and connects to the very address that
 * it checked, so a name that changes its answer gains nothing.
 */
public final class GuardedDialer {
  interface Resolver {
    List<InetAddress> resolve(String host) throws UnknownHostException;
  }

  interface Connector {
    Socket connect(InetSocketAddress address, int timeoutMillis) throws IOException;
  }

  private static final int MAX_ADDRESSES_TRIED = 3;

  private final Resolver resolver;
  private final Connector connector;
  private final Predicate<InetAddress> alsoAllowed;

  GuardedDialer(Resolver resolver, Connector connector, Predicate<InetAddress> alsoAllowed) {
    this.resolver = resolver;
    this.connector = connector;
    this.alsoAllowed = alsoAllowed;
  }

  public static GuardedDialer system(Predicate<InetAddress> alsoAllowed) {
    return new GuardedDialer(
        host -> List.of(InetAddress.getAllByName(host)), GuardedDialer::connect, alsoAllowed);
  }

  private static Socket connect(InetSocketAddress address, int timeoutMillis) throws IOException {
    // Through a SOCKS proxy, the address would mean something else than what was checked.
    var socket = new Socket(Proxy.NO_PROXY);
    try {
      socket.connect(address, timeoutMillis);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /**
   * Connects to an address that the operator has allowed or, if {@code anyPublic}, a public one.
   */
  Socket dial(String host, int port, boolean anyPublic, Deadline deadline) throws IOException {
    Predicate<InetAddress> allowed =
        anyPublic ? alsoAllowed.or(PublicAddresses::include) : alsoAllowed;
    List<InetAddress> candidates =
        resolver.resolve(host).stream().filter(allowed).limit(MAX_ADDRESSES_TRIED).toList();
    IOException failure = anyPublic ? notPublic() : new IOException(ShakenUrl.PORT_RULE);
    int left = candidates.size();
    for (InetAddress address : candidates) {
      // An address that drops packets must leave time for the others.
      int share = Math.max(1, deadline.remainingMillis() / left--);
      try {
        Socket socket = connector.connect(new InetSocketAddress(address, port), share);
        if (allowed.test(socket.getInetAddress())) {
          return socket;
        }
        socket.close();
        failure = notPublic();
      } catch (IOException e) {
        failure = e;
      }
    }
    throw failure;
  }

  private static IOException notPublic() {
    return new IOException("its host has no public address, and private ones are not allowed");
  }
}
