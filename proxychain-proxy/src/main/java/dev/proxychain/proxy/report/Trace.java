package dev.proxychain.proxy.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.internal.support.TraceReport;
import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.transport.Flow;
import java.util.ArrayDeque;
import java.util.Deque;

/** The latest messages of one account. Thread-safe. */
final class Trace {
  private static final int MAX_BYTES = 256 * 1024;
  private static final int MAX_MESSAGE = 16 * 1024;

  private record Kept(TraceReport.Message message, int bytes) {}

  final String accountId;
  private final RecentMap<String, Boolean> callIds = new RecentMap<>(1024);
  private final Deque<Kept> messages = new ArrayDeque<>();
  private volatile long untilMillis;
  private int bytes;
  private int dropped;

  Trace(String accountId, long untilMillis) {
    this.accountId = accountId;
    this.untilMillis = untilMillis;
  }

  boolean isRunning(long nowMillis) {
    return nowMillis < untilMillis;
  }

  synchronized void stop(long nowMillis) {
    untilMillis = Math.min(untilMillis, nowMillis);
  }

  /** Takes every later message with this Call-ID for the account's. */
  void follow(String callId) {
    callIds.put(Texts.clip(callId), true);
  }

  boolean follows(String callId) {
    return callIds.touch(Texts.clip(callId)) != null;
  }

  synchronized void add(SipMessage message, boolean received, Flow peer) {
    String text =
        Texts.clip(Redactor.redact(UTF_8.decode(message.received()).toString()), MAX_MESSAGE);
    var kept =
        new Kept(
            new TraceReport.Message(
                System.currentTimeMillis(),
                received,
                peer.toString(),
                Texts.clip(message.callId()),
                text),
            text.getBytes(UTF_8).length);
    messages.add(kept);
    bytes += kept.bytes;
    while (bytes > MAX_BYTES || messages.size() > SupportDesk.MAX_ITEMS) {
      bytes -= messages.remove().bytes;
      dropped++;
    }
  }

  synchronized TraceReport report() {
    return new TraceReport(untilMillis, messages.stream().map(Kept::message).toList(), dropped);
  }
}
