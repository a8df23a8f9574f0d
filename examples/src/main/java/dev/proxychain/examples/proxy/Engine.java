package dev.proxychain.examples.proxy;

import dev.proxychain.examples.proxy.jain.JainEngine;
import dev.proxychain.netty.internal.edge.EdgeEngine;
import dev.proxychain.netty.internal.engine.EngineParts;
import dev.proxychain.netty.internal.transport.Packet;
import dev.proxychain.netty.internal.transport.SipThread;
import dev.proxychain.netty.internal.transport.SipThreads;
import java.util.function.Consumer;

/** What reads and writes a proxy's messages. The policy and the sockets are the same for both. */
public enum Engine {
  /** Has a registrar, transactions and forking, on one thread. */
  JAIN,
  /** A stateless edge in front of an upstream, on the threads that read the sockets. */
  NETTY;

  static Engine named(String name) {
    for (Engine engine : values()) {
      if (engine.name().equalsIgnoreCase(name)) {
        return engine;
      }
    }
    throw new IllegalArgumentException("--engine is jain or netty");
  }

  SipThreads threads(ProxyBuilder settings) {
    int maxBacklog = settings.limits.maxBacklog();
    return switch (this) {
      case JAIN -> SipThreads.single(maxBacklog, settings.metrics);
      case NETTY ->
          SipThreads.onEventLoops(
              settings.threads, settings.batchInterval, maxBacklog, settings.metrics);
    };
  }

  Consumer<Packet> on(SipThread thread, EngineParts parts, ProxyBuilder settings) {
    return switch (this) {
      case JAIN -> new JainEngine(parts, thread, settings.stateful, settings.timers);
      case NETTY -> new EdgeEngine(parts, thread);
    };
  }
}
