package dev.proxychain.proxy.transport;

import java.io.Closeable;

/** Bound UDP sockets. They receive nothing before {@link #start}, and may be closed without it. */
interface UdpPort extends MessageSender, Closeable {
  void start();

  /** Follows changes in the machine's addresses. It blocks. */
  default void refresh() {}
}
