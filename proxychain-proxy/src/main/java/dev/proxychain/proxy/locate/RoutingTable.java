package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.transport.Endpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The peers that one set of {@link Routes} names. */
final class RoutingTable {
  final List<Peer> upstreams;
  private final Map<String, List<Peer>> byDomain = new HashMap<>();
  private final Map<String, List<Peer>> byPrefix = new HashMap<>();
  private final int longestPrefix;

  RoutingTable(Routes given, Function<List<Endpoint>, List<Peer>> peersAt) {
    this.upstreams = peersAt.apply(given.upstreams());
    given
        .routes()
        .forEach(
            (key, hops) -> {
              if (key.startsWith(Routes.PREFIX)) {
                byPrefix.put(key.substring(Routes.PREFIX.length()), peersAt.apply(hops));
              } else {
                byDomain.put(Syntax.lowerCase(key), peersAt.apply(hops));
              }
            });
    this.longestPrefix = byPrefix.keySet().stream().mapToInt(String::length).max().orElse(0);
  }

  Stream<Peer> carriers() {
    return byPrefix.values().stream().flatMap(List::stream);
  }

  Stream<Peer> routeTargets() {
    return Stream.concat(byDomain.values().stream().flatMap(List::stream), carriers());
  }

  @Nullable List<Peer> routeFor(String domain) {
    return byDomain.get(domain);
  }

  /** Returns the route of the longest prefix of any spelling. The earlier spelling wins a tie. */
  @Nullable CarrierRoute carrierFor(List<String> spellings) {
    for (int length = longestPrefix; length > 0; length--) {
      for (String number : spellings) {
        List<Peer> hops =
            length <= number.length() ? byPrefix.get(number.substring(0, length)) : null;
        if (hops != null) {
          return new CarrierRoute(hops, number, length == number.length());
        }
      }
    }
    return null;
  }
}
