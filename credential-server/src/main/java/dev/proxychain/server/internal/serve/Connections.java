package dev.proxychain.server.internal.serve;

import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.client.internal.wire.AnswerFormat;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.internal.log.Causes;
import io.netty.channel.Channel;
import io.netty.handler.ssl.NotSslRecordException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Bounds a server's connections, and knows those of its proxies. Thread-safe. */
final class Connections {
  static final int MAX_HANDSHAKES = 512;
  static final int MAX_PROXIES = 4096;
  static final int MAX_SURVEY_BYTES = 4 << 20;

  private static final Logger log = LoggerFactory.getLogger(Connections.class);

  private final ServerMetrics metrics;
  private final Set<Channel> handshaking = new LinkedHashSet<>();
  private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
  private final RateLimitedLog warnings = new RateLimitedLog(log);

  Connections(ServerMetrics metrics) {
    this.metrics = metrics;
    metrics.gauge("proxies", "Connections of proxies", sessions::size);
  }

  /** Makes room by closing the oldest stranger, so that idle ones cannot keep a proxy out. */
  synchronized void beginHandshake(Channel channel) {
    handshaking.add(channel);
    if (handshaking.size() > MAX_HANDSHAKES) {
      Channel oldest = handshaking.iterator().next();
      handshaking.remove(oldest);
      var unused = oldest.close();
    }
  }

  synchronized void endHandshake(Channel channel) {
    handshaking.remove(channel);
  }

  synchronized boolean add(Session session) {
    return sessions.size() < MAX_PROXIES && sessions.add(session);
  }

  void remove(Session session) {
    sessions.remove(session);
  }

  void forEach(Consumer<Session> action) {
    sessions.forEach(action);
  }

  int size() {
    return sessions.size();
  }

  /**
   * Asks every proxy that may hear the question. Answers that there is no room for count as none.
   */
  CompletableFuture<Survey> ask(String server, Question question) {
    var room = new AtomicLong(MAX_SURVEY_BYTES);
    List<CompletableFuture<Survey>> parts = new ArrayList<>();
    for (Session session : sessions) {
      session
          .inquire(server, question)
          .ifPresent(response -> parts.add(response.thenApply(said -> fitted(said, room))));
    }
    return Survey.gather(parts);
  }

  private static Survey fitted(Survey.Response response, AtomicLong room) {
    int length = AnswerFormat.lengthOf(response.answer());
    boolean fits = room.getAndUpdate(left -> left < length ? left : left - length) >= length;
    return new Survey(
        List.of(
            fits
                ? response
                : new Survey.Response(response.server(), response.proxy(), new Answer.None())),
        true);
  }

  void reportBadClient(Channel channel, Throwable cause) {
    metrics.badClients.increment();
    // This one's message is a dump of all that the client sent.
    String reason =
        cause instanceof NotSslRecordException ? "it does not speak TLS" : Causes.describe(cause);
    warnings.warn("Disconnected " + channel.remoteAddress() + ": " + reason);
  }
}
