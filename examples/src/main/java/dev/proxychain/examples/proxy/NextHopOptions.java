package dev.proxychain.examples.proxy;

import dev.proxychain.proxy.ProxyBuilder;
import dev.proxychain.proxy.transaction.Timers;
import dev.proxychain.proxy.transport.IpAddresses;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that say how next hops are found, and when they are given up. */
final class NextHopOptions {
  private static final int DNS_PORT = 53;

  @Option(
      names = "--dns-server",
      paramLabel = "ADDRESS[:PORT]",
      description = "Where to look up upstreams and routes. Repeatable. Default: the system's.")
  private List<String> dnsServers = new ArrayList<>();

  @Option(
      names = "--failover-on",
      split = ",",
      paramLabel = "STATUS",
      description = "Responses after which the next hop is tried. Default: 503.")
  private List<Integer> statuses = new ArrayList<>();

  @Option(
      names = "--failover-after",
      paramLabel = "SECONDS",
      description = "Silence after which the next hop is tried. Default: 4.")
  private @Nullable Integer silence;

  @Option(
      names = "--ring-timeout",
      paramLabel = "SECONDS",
      description = "How long a call may ring. Default: 185 from the last sign of ringing.")
  private @Nullable Integer ringing;

  void applyTo(ProxyBuilder proxy, boolean stateless) {
    dnsServers.forEach(server -> proxy.dnsServer(dnsServer(server)));
    if (stateless && (!statuses.isEmpty() || silence != null || ringing != null)) {
      throw new IllegalArgumentException(
          "--failover-on, --failover-after and --ring-timeout need transactions. Drop --stateless.");
    }
    if (!statuses.isEmpty()) {
      proxy.failoverOn(statuses);
    }
    Timers timers = Timers.DEFAULT;
    if (silence != null) {
      // After 32 s the transaction itself gives up.
      timers = new Timers(timers.ringing(), seconds("--failover-after", silence, 32));
    }
    proxy.timers(
        ringing == null ? timers : timers.ringingAtMost(seconds("--ring-timeout", ringing, 3600)));
  }

  private static Duration seconds(String option, int value, int most) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException("%s is from 1 to %d seconds".formatted(option, most));
    }
    return Duration.ofSeconds(value);
  }

  private static InetSocketAddress dnsServer(String text) {
    InetAddress address = IpAddresses.literal(text);
    int port = DNS_PORT;
    if (address == null && text.matches(".+:\\d{1,5}")) {
      int colon = text.lastIndexOf(':');
      address = IpAddresses.literal(text.substring(0, colon));
      port = Integer.parseInt(text.substring(colon + 1));
    }
    if (address == null || port == 0 || port > 0xffff) {
      throw new IllegalArgumentException(
          "--dns-server takes an IP address, such as 192.0.2.53 or [2001:db8::53]:5353");
    }
    return new InetSocketAddress(address, port);
  }
}
