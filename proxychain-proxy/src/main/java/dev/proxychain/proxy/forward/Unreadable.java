package dev.proxychain.proxy.forward;

import dev.proxychain.proxy.transport.Packet;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The end of a message that can be neither answered nor forwarded. */
public final class Unreadable {
  private static final Logger log = LoggerFactory.getLogger(Unreadable.class);
  // Phones keep their NAT open with a few bytes of white space.
  private static final int KEEP_ALIVE_BYTES = 4;

  private final Counter dropped;

  public Unreadable(MeterRegistry metrics) {
    this.dropped = metrics.counter("proxychain.proxy.dropped", "cause", "unreadable");
  }

  /**
   * Counts it. It is no warning, since anyone can send one.
   *
   * @param cause quotes nothing of the message
   */
  public void drop(Packet packet, String cause) {
    if (packet.bytes().remaining() > KEEP_ALIVE_BYTES) {
      dropped.increment();
      log.debug("Dropped a message from {}: {}", packet.source(), cause);
    }
  }
}
