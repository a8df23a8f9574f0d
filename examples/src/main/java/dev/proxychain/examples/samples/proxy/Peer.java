package dev.proxychain.examples.samples.proxy;

import gov.nist.javax.sip.header.Via;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.stack.MessageChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.text.ParseException;
import java.util.Locale;

/**
 * One end of a hop: a listener, the upstream, or a phone.
 *
 * @param transport {@code udp}, {@code tcp} or {@code tls}
 * @param address resolved; a TLS upstream's certificate must have the name that it was made with
 */
public record Peer(String transport, InetSocketAddress address) {
  private static final int DEFAULT_PORT = 5060;

  public Peer {
    transport = transport.toLowerCase(Locale.ROOT);
  }

  /**
   * Returns who sent a request, and writes that into its top Via (RFC 3261 18.2.1, RFC 3581). The
   * stack sends responses where that Via says, so the sender must not choose its host.
   */
  static Peer stampSender(SIPRequest request) throws ParseException {
    String transport = ((MessageChannel) request.getMessageChannel()).getTransport();
    InetAddress source = request.getPeerPacketSourceAddress();
    Via via = request.getTopmostVia();
    int port = request.getPeerPacketSourcePort();
    if (transport.equalsIgnoreCase("udp") && !via.hasParameter(Via.RPORT)) {
      port = via.getPort() > 0 ? via.getPort() : DEFAULT_PORT;
    }
    via.removeParameter(Via.MADDR);
    via.setTransport(transport.toUpperCase(Locale.ROOT));
    via.setReceived(source.getHostAddress());
    via.setParameter(Via.RPORT, Integer.toString(port));
    return new Peer(transport, new InetSocketAddress(source, port));
  }

  String host() {
    return address.getAddress().getHostAddress();
  }

  int port() {
    return address.getPort();
  }

  @Override
  public String toString() {
    return transport + "://" + (host().contains(":") ? "[" + host() + "]" : host()) + ":" + port();
  }
}
