package dev.proxychain.proxy;

import dev.proxychain.proxy.forward.EdgeEngine;
import dev.proxychain.proxy.forward.EngineParts;
import dev.proxychain.proxy.jain.JainEngine;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.Worker;
import dev.proxychain.proxy.transport.Workers;
import java.util.function.Consumer;

/** What reads and writes a proxy's messages. The policy and the sockets are the same for both. */
public enum Engine {
  /** Has a registrar, transactions and forking, on one thread. */
  JAIN,
  /** A stateless edge in front of an upstream, on the threads that read the sockets. */
  NETTY;

  public static Engine named(String name) {
    for (Engine engine : values()) {
      if (engine.name().equalsIgnoreCase(name)) {
        return engine;
      }
    }
    throw new IllegalArgumentException("--engine is jain or netty");
  }

  Workers threads(ProxyBuilder settings) {
    int maxBacklog = settings.limits.maxBacklog();
    return switch (this) {
      case JAIN -> Workers.single(maxBacklog, settings.metrics);
      case NETTY ->
          Workers.onEventLoops(
              settings.threads, settings.batchInterval, maxBacklog, settings.metrics);
    };
  }

  Consumer<Packet> on(Worker thread, EngineParts parts, ProxyBuilder settings) {
    return switch (this) {
      case JAIN -> new JainEngine(parts, thread, settings.stateful, settings.timers);
      case NETTY -> new EdgeEngine(parts, thread);
    };
  }
}
