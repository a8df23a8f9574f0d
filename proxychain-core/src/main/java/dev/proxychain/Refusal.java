package dev.proxychain;

import java.net.InetSocketAddress;

/**
 * What the operator may know of a refused request, and its sender may not. It is kept apart from
 * the {@link Verdict}, which is the same for an unknown user as for a wrong password.
 *
 * <p>The source of a datagram may be forged, so ban addresses by {@link FailedLogin} alone.
 *
 * @param realm in which the request was checked
 * @param username as the sender gave it: untrusted text, and empty if there is none
 */
public record Refusal(
    RefusalReason reason, InetSocketAddress source, String realm, String username) {}
