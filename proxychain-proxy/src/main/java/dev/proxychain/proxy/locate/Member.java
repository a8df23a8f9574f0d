package dev.proxychain.proxy.locate;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.proxy.transport.Flow;

/**
 * Another proxy of this deployment, with which this one shares its registrations.
 *
 * @param name the one in its certificate
 * @param flow ours to it
 * @param peer that flow's health
 * @param stateful whether it can try a phone's next flow
 * @param sendKey proves our requests to it; only the two of us have it
 * @param receiveKey proves its requests to us
 */
public record Member(
    String name, Flow flow, Peer peer, boolean stateful, Bytes16 sendKey, Bytes16 receiveKey) {

  /** Returns false while it drains or does not answer. */
  public boolean isUp() {
    return peer.isUp(flow);
  }

  @Override
  public String toString() {
    return name + " at " + flow;
  }
}
