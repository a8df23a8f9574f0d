package dev.proxychain.proxy.registrar;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.proxy.transport.Flow;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Visits every binding once in each round, a slice at a time so that there is no burst. It removes
 * those that have expired, shows the rest to the audit, and sends an empty datagram down each UDP
 * flow to keep its NAT open.
 */
public final class KeepAlives {
  /** How many calls of {@link #visitNextSlice} make a round. */
  public static final int SLICES = 100;

  private static final byte[] EMPTY_LINES = "\r\n\r\n".getBytes(US_ASCII);

  private final Bindings bindings;
  private final BindingAudit audit;
  private final BiConsumer<Flow, byte[]> send;
  private final Set<Flow> visited = new HashSet<>();
  private Iterator<String> addresses = Collections.emptyIterator();
  private int slice;
  private int sliceSize;

  public KeepAlives(Bindings bindings, BindingAudit audit, BiConsumer<Flow, byte[]> send) {
    this.audit = audit;
    this.bindings = bindings;
    this.send = send;
  }

  public void visitNextSlice() {
    if (slice == 0) {
      addresses = bindings.addresses();
      sliceSize = bindings.count() / SLICES + 1;
      visited.clear();
    }
    slice = (slice + 1) % SLICES;
    // The last slice takes whatever has registered during the round.
    for (int n = 0; (n < sliceSize || slice == 0) && addresses.hasNext(); n++) {
      String address = addresses.next();
      for (Binding binding : bindings.sweep(address)) {
        audit.visit(address, binding);
        Flow flow = binding.flow();
        if (!flow.transport().isStream() && binding.path().isEmpty() && visited.add(flow)) {
          send.accept(flow, EMPTY_LINES);
        }
      }
    }
  }
}
