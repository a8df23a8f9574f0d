package dev.proxychain.benchmarks.testbed.load;

import dev.proxychain.proxy.transport.Endpoint;
import io.netty.util.ResourceLeakDetector;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * Both ends of the calls. Start it first, point the proxies at {@link #callees}, and then ask for
 * {@link #callers}.
 */
public final class Generator implements AutoCloseable {
  /** The domain that is called. It is not the callers' own. */
  public static final String DOMAIN = "example.net";

  // A proxy keeps one connection to an address, so a connection per call takes many addresses.
  private static final int PER_CALL_ADDRESSES = 512;

  static {
    ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
  }

  private final Sockets sockets;
  private final Map<String, Callee> byDomain = new LinkedHashMap<>();

  public Generator(Link calleeSide, Certificates certificates) {
    sockets = new Sockets(certificates);
    if (calleeSide.isPerCall()) {
      for (int line = 0; line < PER_CALL_ADDRESSES; line++) {
        byDomain.put("line" + line + "." + DOMAIN, new Callee(sockets, calleeSide));
      }
    } else {
      byDomain.put(DOMAIN, new Callee(sockets, calleeSide));
    }
  }

  /** Returns the address of each domain that is called: one, unless each call is to connect. */
  public Map<String, Endpoint> callees() {
    Map<String, Endpoint> endpoints = new LinkedHashMap<>();
    byDomain.forEach((domain, callee) -> endpoints.put(domain, callee.endpoint()));
    return endpoints;
  }

  /** Returns callers of a proxy on loopback, who have made no call yet. */
  public Callers callers(Load load, List<Subscriber> users, int proxyPort) {
    List<String> uris =
        byDomain.keySet().stream().map(domain -> "sip:" + Callee.NUMBER + "@" + domain).toList();
    return new Callers(sockets, load, users, proxyPort, uris);
  }

  /** Loses this share of all datagrams, in each direction. */
  public void loseDatagrams(double share) {
    sockets.run(() -> sockets.loss().setShare(share));
  }

  /** Returns what has happened since the last take. */
  public Tally take() {
    return sockets.get(sockets::replaceTally);
  }

  /** Returns a figure of what has happened since the last take. */
  public long read(ToLongFunction<Tally> figure) {
    return sockets.get(() -> figure.applyAsLong(sockets.tally()));
  }

  /** Returns the CPU time that the generator's thread has used. */
  public long cpuNanos() {
    return sockets.get(ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime);
  }

  /** Makes the callee forget the calls that it waits for. */
  public void abandon() {
    sockets.run(() -> byDomain.values().forEach(Callee::abandon));
  }

  @Override
  public void close() {
    sockets.close();
  }
}
