package dev.proxychain;

import java.net.InetSocketAddress;
import java.util.Optional;

/**
 * Names the realm in which a request is challenged and checked. Use one when no host in the request
 * tells, as with cameras whose realm is the start of their ID.
 *
 * <pre>{@code
 * Authenticator.builder().allRealms((address, request, source) ->
 *     Optional.ofNullable(realmByNetwork.get(source.getAddress())));
 * }</pre>
 *
 * <p>It sees requests from anyone, before any check, and admits nobody: the sender still needs an
 * account in that realm. It must choose the same for a request's retry. It runs on a SIP thread and
 * must not block. If it throws, the request gets 503.
 */
@FunctionalInterface
public interface RealmChooser {
  /**
   * Returns the realm's name. If that is empty or not served, the realm is chosen as {@link
   * Authenticator.Builder#allRealms()} says.
   *
   * @param source the address that the packets came from
   */
  Optional<String> realmOf(SipAddress address, RequestView request, InetSocketAddress source);
}
