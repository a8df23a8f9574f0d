package dev.proxychain.server.internal.serve;

import dev.proxychain.internal.log.Causes;
import io.netty.channel.Channel;
import io.netty.handler.ssl.NotSslRecordException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Bounds a server's connections, and knows those of its proxies. Thread-safe. */
final class Connections {
  static final int MAX_HANDSHAKES = 512;
  static final int MAX_PROXIES = 4096;

  private static final Logger log = LoggerFactory.getLogger(Connections.class);

  private final ServerMetrics metrics;
  private final Set<Channel> handshaking = new LinkedHashSet<>();
  private final Set<Session> sessions = ConcurrentHashMap.newKeySet();
  private final Warnings warnings = new Warnings(log);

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

  void reportBadClient(Channel channel, Throwable cause) {
    metrics.badClients.increment();
    // This one's message is a dump of all that the client sent.
    String reason =
        cause instanceof NotSslRecordException ? "it does not speak TLS" : Causes.describe(cause);
    warnings.warn("Disconnected " + channel.remoteAddress() + ": " + reason);
  }
}
