package dev.proxychain.proxy.routing;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.token.DeviceRoute;
import dev.proxychain.proxy.token.DialogTokens;
import dev.proxychain.proxy.token.PathTokens;
import dev.proxychain.proxy.token.Tokens;
import java.util.ArrayList;
import java.util.List;

/**
 * A request's target and Route values, after RFC 3261 section 16.4.
 *
 * @param token the token in the first of {@code values}; empty if that has none
 */
record RouteSet(String requestUri, SipUri target, List<String> values, String token) {
  static RouteSet read(SipRequest request, ProxyConfig config) throws MalformedException {
    List<String> values = request.routes();
    String requestUri = request.requestUri();
    SipUri target = SipUri.parse(requestUri);
    // A strict router has put our Record-Route in the request line, and the target last in Route.
    if (!values.isEmpty() && !Tokens.in(target).isEmpty()) {
      values = new ArrayList<>(values);
      values.add(0, "<" + requestUri + ">");
      requestUri = NameAddress.parse(values.remove(values.size() - 1)).uri();
      target = SipUri.parse(requestUri);
    }
    int first = 0;
    String token = "";
    for (int n = 0; n < values.size(); n++) {
      SipUri route = uriOf(values.get(n));
      if (n == first) {
        token = Tokens.in(route);
        // A phone names its outbound proxy in a Route that has no token.
        first += token.isEmpty() && config.isSelf(route) ? 1 : 0;
      }
    }
    return new RouteSet(requestUri, target, from(first, values), token);
  }

  /** Returns what follows the first token, which stands twice where we changed listeners. */
  RouteSet next() throws MalformedException {
    RouteSet rest = withoutFirst();
    return rest.token.equals(token) ? rest.withoutFirst() : rest;
  }

  private RouteSet withoutFirst() throws MalformedException {
    List<String> rest = from(1, values);
    return new RouteSet(
        requestUri, target, rest, rest.isEmpty() ? "" : Tokens.in(uriOf(rest.get(0))));
  }

  private static List<String> from(int first, List<String> values) {
    return first == 0
        ? values
        : first == values.size() ? List.of() : values.subList(first, values.size());
  }

  boolean hasDialogToken() {
    return DialogTokens.isToken(token);
  }

  boolean hasDeviceRoute() {
    return DeviceRoute.isToken(token);
  }

  boolean hasPathToken() {
    return PathTokens.isToken(token);
  }

  private static SipUri uriOf(String value) throws MalformedException {
    return SipUri.parse(NameAddress.parse(value).uri());
  }
}
