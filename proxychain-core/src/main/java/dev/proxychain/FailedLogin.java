package dev.proxychain;

import dev.proxychain.internal.sip.SipUri;
import java.net.InetSocketAddress;

/**
 * A wrong secret, or an unknown or disabled user, from a source that has shown that it received our
 * challenge. Its address is therefore not forged, and safe to ban. An {@link
 * AuthenticationListener} hears of it. Many users may share the address, behind one NAT.
 *
 * @param source where the request came from
 * @param username as the sender gave it: untrusted text
 */
public record FailedLogin(InetSocketAddress source, String username) {

  /**
   * Returns a line for the log, such as {@code Failed login from 192.0.2.1 port 5060 for user
   * alice}. The name is percent-escaped, so it holds no space and cannot forge a line.
   */
  @Override
  public String toString() {
    return "Failed login from %s port %s for user %s"
        .formatted(
            source.getAddress().getHostAddress(), source.getPort(), SipUri.escapeUser(username));
  }
}
