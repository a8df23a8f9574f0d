package dev.proxychain.proxy.locate;

import dev.proxychain.proxy.transport.Flow;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One host of a peer: the target of an SRV record, or all that a plain name stands for.
 *
 * @param name its host and port, which tell it from the peer's other servers
 * @param flows one for each of its addresses, in the order in which to try them
 */
record Server(String name, int priority, int weight, List<Flow> flows) {
  // RFC 2782: beside other weights, 0 has "a very small chance".
  private static final double LEAST_WEIGHT = 0.001;

  /**
   * Returns its place among the servers of its priority; the lowest goes first. Each wins in
   * proportion to its weight. The draw depends on nothing but the call and this server, so it is
   * the same for every request of the call, also after a restart or a change of the other records.
   */
  double draw(String callId) {
    long seed = ((long) callId.hashCode() << Integer.SIZE) + name.hashCode();
    return new SplittableRandom(seed).nextExponential() / Math.max(weight, LEAST_WEIGHT);
  }
}
