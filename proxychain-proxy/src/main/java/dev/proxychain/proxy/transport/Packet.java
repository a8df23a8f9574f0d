package dev.proxychain.proxy.transport;

import dev.proxychain.proxy.message.SipMessage;
import java.util.Set;

/**
 * One message, and how it arrived.
 *
 * @param names the SIP domains in the sender's verified certificate
 * @param oversized whether it was too long, so that only its start was read
 */
public record Packet(SipMessage message, Flow source, Set<String> names, boolean oversized) {}
