package dev.proxychain.internal.relay;

import dev.proxychain.internal.table.RecentMap;
import java.net.InetAddress;
import java.util.function.Predicate;

/**
 * Finds the phone of a dialog whose connection has closed, as after a restart of the proxy: it is
 * the one that has since registered the same address with the same account, from the same host.
 */
final class Reconnections {
  private static final int CAPACITY = 100_000;

  private record Device(String addressOfRecord, Listener listener, InetAddress host) {
    Device(String addressOfRecord, Flow flow) {
      this(addressOfRecord, flow.listener(), flow.remote().getAddress());
    }
  }

  private record Registration(String account, Flow flow) {}

  private final RecentMap<Device, Registration> latest = new RecentMap<>(CAPACITY);
  private final Predicate<Flow> isConnected;
  private final DialogTokens tokens;

  Reconnections(Predicate<Flow> isConnected, DialogTokens tokens) {
    this.isConnected = isConnected;
    this.tokens = tokens;
  }

  void registered(String addressOfRecord, String account, Flow flow) {
    if (flow.transport().isStream()) {
      latest.put(new Device(addressOfRecord, flow), new Registration(account, flow));
    }
  }

  /** Returns the flow by which a hop, whose address in the dialog is this one, is reached now. */
  Flow flowTo(DialogTokens.Hop hop, String addressOfRecord, String callId) {
    if (!hop.flow().transport().isStream() || isConnected.test(hop.flow())) {
      return hop.flow();
    }
    Registration since = latest.get(new Device(addressOfRecord, hop.flow()));
    return since != null && tokens.accountMark(since.account, callId) == hop.accountMark()
        ? since.flow
        : hop.flow();
  }
}
