package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Load;
import dev.proxychain.proxy.transport.Endpoint;
import java.util.Map;

/** The system under test: one proxy, or several in a row. */
public interface Contender {
  /**
   * Starts it on loopback, and returns the port that takes calls.
   *
   * @param nextHops where to send the calls for each domain
   * @param meters to be told of each process and relay
   */
  int start(Bench bench, Load load, Map<String, Endpoint> nextHops, Meters meters) throws Exception;

  /** Returns whether it gets faster as it runs, as a JVM does. */
  default boolean needsWarmUp() {
    return true;
  }
}
