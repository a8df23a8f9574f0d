package dev.proxychain.server.internal.http;

import dev.proxychain.internal.sip.IpLiterals;
import io.netty.util.NetUtil;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Arrays;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Tells senders apart, by IPv4 address or by IPv6 /64, which one host often has whole. */
final class Senders {
  private static final int IPV6_PREFIX_BYTES = 8;

  private Senders() {}

  static String of(@Nullable SocketAddress remote) {
    return remote instanceof InetSocketAddress socket ? of(socket.getAddress()) : "unknown";
  }

  /**
   * Behind a proxy, only the last X-Forwarded-For is the proxy's word; the client wrote the rest.
   */
  static String of(Request request, boolean behindProxy) {
    if (behindProxy) {
      String hops =
          String.join(",", request.getHeaders().getValuesList(HttpHeader.X_FORWARDED_FOR));
      InetAddress last = IpLiterals.parse(hops.substring(hops.lastIndexOf(',') + 1).strip());
      if (last != null) {
        return of(last);
      }
    }
    return of(request.getConnectionMetaData().getRemoteSocketAddress());
  }

  private static String of(InetAddress address) {
    if (address instanceof Inet4Address) {
      return address.getHostAddress();
    }
    byte[] network = address.getAddress();
    Arrays.fill(network, IPV6_PREFIX_BYTES, network.length, (byte) 0);
    return NetUtil.bytesToIpAddress(network) + "/64";
  }
}
