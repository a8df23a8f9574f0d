package dev.proxychain.internal.support;

/**
 * A refused request. Its texts are from the network, and at most 256 characters long.
 *
 * @param reason as in the log, the metrics and the events, such as {@code wrong_password}
 * @param explanation the reason in a sentence for a support desk
 * @param to the Request-URI
 * @param source as in {@code udp://192.0.2.7:5060}
 * @param count how many alike it stands for, of which it is the last
 */
public record RefusalReport(
    long atMillis,
    String reason,
    String explanation,
    int status,
    String method,
    String to,
    String source,
    int count) {}
