package dev.proxychain.proxy.message;

/**
 * What a proxy reads in a message's first Via.
 *
 * @param port not positive if there is none
 * @param branch empty if there is none
 * @param rport whether the sender wants responses at its source port (RFC 3581)
 * @param alias whether the sender offers its connection for reuse (RFC 5923)
 */
public record TopVia(String host, int port, String branch, boolean rport, boolean alias) {}
