/**
 * UDP, TCP and TLS on Netty, with no SIP stack. JAIN-SIP's own transports block on a stalled peer,
 * queue without bound and check no names.
 */
@NullMarked
package dev.proxychain.proxy.transport;

import org.jspecify.annotations.NullMarked;
