package dev.proxychain.proxy.transport;

import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.Via;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Set;

/**
 * Who a message came from, as far as the transport can tell.
 *
 * @param source the flow that the packets came over
 * @param reply where responses and later requests go
 * @param listeningPort the port in the top Via, at which the sender says that it listens
 * @param names the SIP domains in its verified TLS certificate (RFC 5922), in lower case
 */
public record Sender(Flow source, Flow reply, int listeningPort, Set<String> names) {

  /** Describes a sender that is known by its flow alone, as that of a response is. */
  public static Sender of(Flow source, Set<String> names) {
    return new Sender(source, source, source.remote().getPort(), names);
  }

  /** Describes the sender of a request, and notes in its top Via where it came from. */
  public static Sender stamping(SipRequest request, Packet packet) {
    Via via = request.via();
    InetSocketAddress source = packet.source().remote();
    boolean viaNamesSource = !via.hasRport() && IpAddresses.spells(via.host(), source.getAddress());
    request.stamp(
        viaNamesSource ? null : IpAddresses.withoutBrackets(source.getAddress()), source.getPort());
    return of(packet.source(), packet.names(), via.port(), viaNamesSource);
  }

  /**
   * Describes the sender of a request with this top Via.
   *
   * <p>Replies go to the source address, never to a host from a header. They go to the Via's port
   * (RFC 3261 section 18.2.2) unless the sender asks for {@code rport}, or is evidently behind NAT.
   *
   * @param viaPort 0 if the Via has none
   * @param viaNamesSource whether the Via has the source's address, and no {@code rport}
   */
  public static Sender of(Flow source, Set<String> names, int viaPort, boolean viaNamesSource) {
    int port = viaPort > 0 ? viaPort : source.transport().defaultPort();
    InetAddress address = source.remote().getAddress();
    boolean symmetric =
        !viaNamesSource
            || source.transport().isStream()
            || source.isLoopback()
            || port == source.remote().getPort();
    Flow reply =
        symmetric
            ? source
            : new Flow(
                source.listener(), new InetSocketAddress(address, port), source.connection());
    return new Sender(source, reply.isLoopback() ? source : reply, port, names);
  }
}
