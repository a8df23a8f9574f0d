package dev.proxychain.internal.support;

import java.util.List;

/**
 * An account's latest trace.
 *
 * @param untilMillis when it ends or has ended; 0 if there is none
 * @param messages oldest first, with at most 512 KiB of UTF-8 between them
 * @param dropped how many older ones made room for them
 */
public record TraceReport(long untilMillis, List<Message> messages, int dropped) {
  public static final TraceReport NONE = new TraceReport(0, List.of(), 0);

  /**
   * A SIP message, with its credentials blanked.
   *
   * @param peer who sent or got it, as in {@code tls://192.0.2.7:5061}
   */
  public record Message(long atMillis, boolean received, String peer, String callId, String text) {}
}
