package dev.proxychain.proxy.routing;

import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.token.DialogTokens;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listener;
import java.net.InetAddress;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Finds a dialog's phone once it is no longer where the token says. It has either authenticated in
 * the dialog from another flow, or lost its connection and registered again from the same host.
 */
final class Reconnections {
  private static final int CAPACITY = 100_000;

  private record Device(String addressOfRecord, Listener listener, InetAddress host) {
    Device(String addressOfRecord, Flow flow) {
      this(addressOfRecord, flow.listener(), flow.remote().getAddress());
    }
  }

  private record Registration(String account, Flow flow) {}

  private final RecentMap<DialogTokens.Hop, Flow> moves = new RecentMap<>(CAPACITY);
  private final RecentMap<Device, Registration> latest = new RecentMap<>(CAPACITY);
  private final ProxyConfig config;
  private final Predicate<Flow> isConnected;
  private final DialogTokens tokens;

  Reconnections(ProxyConfig config, Predicate<Flow> isConnected, DialogTokens tokens) {
    this.config = config;
    this.isConnected = isConnected;
    this.tokens = tokens;
  }

  void registered(SipUri address, String account, Flow flow) {
    if (flow.transport().isStream()) {
      latest.put(
          new Device(config.addressOfRecord(address), flow), new Registration(account, flow));
    }
  }

  /** Notes where a hop's account has authenticated. Its mark keeps one call from the next. */
  void moved(DialogTokens.Hop hop, Flow flow) {
    moves.put(hop, flow);
  }

  /** Returns the flow by which a hop, whose address in the dialog is this one, is reached now. */
  Flow flowTo(DialogTokens.Hop hop, SipUri address, String callId) {
    Flow flow = Objects.requireNonNullElse(moves.get(hop), hop.flow());
    if (!flow.transport().isStream() || isConnected.test(flow)) {
      return flow;
    }
    Registration since = latest.get(new Device(config.addressOfRecord(address), flow));
    return since != null && tokens.accountMark(since.account, callId) == hop.accountMark()
        ? since.flow
        : flow;
  }
}
