package dev.proxychain.proxy.transport;

/** Sends messages along flows, from any thread and without blocking. */
public interface MessageSender {
  /**
   * Sends a message, whose bytes must not change afterwards.
   *
   * @param failed runs on any thread, and perhaps at once, if the message is known not to have left
   */
  void send(Flow flow, byte[] message, Runnable failed);

  /** Sends a message whose loss calls for nothing. */
  default void send(Flow flow, byte[] message) {
    send(flow, message, () -> {});
  }
}
