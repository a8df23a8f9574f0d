package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.transport.Endpoint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Next hops as the operator wrote them, for all realms or for one, each list in the order in which
 * to try them.
 *
 * @param routes by domain, by {@link #ANY_DOMAIN}, or by {@link #PREFIX} and the start of a number
 */
public record Routes(List<Endpoint> upstreams, Map<String, List<Endpoint>> routes) {
  /** The key of the static route for every domain that is not ours and has no route. */
  public static final String ANY_DOMAIN = "*";

  public static final String PREFIX = "prefix:";

  /** Creates empty ones to add to. */
  public Routes() {
    this(new ArrayList<>(), new LinkedHashMap<>());
  }

  public void addRoute(String key, Endpoint hop) {
    String lowered = Syntax.lowerCase(key);
    if (lowered.startsWith(PREFIX) && !lowered.matches(PREFIX + "[+0-9*#][0-9*#]*")) {
      throw new IllegalArgumentException(
          "--route prefix: takes the start of a number, as in prefix:+44 or prefix:911");
    }
    routes.computeIfAbsent(lowered, unused -> new ArrayList<>()).add(hop);
  }
}
