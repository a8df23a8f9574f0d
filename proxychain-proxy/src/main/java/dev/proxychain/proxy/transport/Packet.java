package dev.proxychain.proxy.transport;

import java.nio.ByteBuffer;
import java.util.Set;

/**
 * One message as it arrived.
 *
 * @param bytes never changed
 * @param names the SIP domains in the sender's verified certificate
 * @param oversized whether the message was too long, and {@code bytes} is only its start
 */
public record Packet(ByteBuffer bytes, Flow source, Set<String> names, boolean oversized) {}
