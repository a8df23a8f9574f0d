package dev.proxychain.internal.support;

/**
 * A call in progress. Its texts are from the network, and at most 256 characters long.
 *
 * @param outgoing whether the account that was asked about made it
 * @param from the caller's URI
 * @param to the Request-URI as it arrived
 * @param source where the INVITE came from, as in {@code udp://192.0.2.7:5060}
 * @param nextHop where it was answered, in the same form; empty while it rings
 * @param answeredMillis 0 while it rings
 */
public record CallReport(
    String callId,
    boolean outgoing,
    String from,
    String to,
    String source,
    String nextHop,
    long startedMillis,
    long answeredMillis) {}
