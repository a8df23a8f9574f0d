package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import java.util.List;

/**
 * Where a dialled number leaves for the public network.
 *
 * @param number in the spelling that the prefix matched
 * @param exact whether the prefix is the whole number, as for an emergency number
 */
public record CarrierRoute(List<Peer> carriers, String number, boolean exact) {
  /** Returns the Request-URI for one of the carriers. */
  public String requestUriAt(Flow flow) {
    Endpoint carrier =
        carriers.stream()
            .filter(peer -> peer.flows().contains(flow))
            .findFirst()
            .orElse(carriers.get(0))
            .endpoint();
    String port = carrier.port() == carrier.transport().defaultPort() ? "" : ":" + carrier.port();
    return "sip:"
        + SipUri.escapeUser(number)
        + "@"
        + carrier.host()
        + port
        + (number.startsWith("+") ? ";user=phone" : "");
  }
}
