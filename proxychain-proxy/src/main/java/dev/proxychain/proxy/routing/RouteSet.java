package dev.proxychain.proxy.routing;

import dev.proxychain.RequestView;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import java.util.ArrayList;
import java.util.List;

/**
 * A request's target and Route values, after RFC 3261 section 16.4.
 *
 * @param token the token in the first of {@code values}; empty if that has none
 */
record RouteSet(String requestUri, List<String> values, String token) {

  static RouteSet read(RequestView request, ProxyConfig site) throws MalformedException {
    List<String> values = new ArrayList<>();
    for (String line : request.headers("Route")) {
      values.addAll(Syntax.split(line, ','));
    }
    String requestUri = request.requestUri();
    // A strict router has put our Record-Route in the request line, and the target last in Route.
    if (!values.isEmpty() && !tokenIn(SipUri.parse(requestUri)).isEmpty()) {
      values.add(0, "<" + requestUri + ">");
      requestUri = NameAddress.parse(values.remove(values.size() - 1)).uri();
    }
    int first = 0;
    String token = "";
    for (int n = 0; n < values.size(); n++) {
      SipUri route = uriOf(values.get(n));
      if (n == first) {
        token = tokenIn(route);
        // A phone names its outbound proxy in a Route that has no token.
        first += token.isEmpty() && site.isSelf(route) ? 1 : 0;
      }
    }
    return new RouteSet(requestUri, values.subList(first, values.size()), token);
  }

  private static RouteSet of(String requestUri, List<String> values) {
    try {
      return new RouteSet(
          requestUri, values, values.isEmpty() ? "" : tokenIn(uriOf(values.get(0))));
    } catch (MalformedException e) {
      throw new IllegalStateException("read() has checked every value", e);
    }
  }

  /** Returns what follows the first token, which stands twice where we changed listeners. */
  RouteSet next() {
    RouteSet rest = of(requestUri, values.subList(1, values.size()));
    return rest.token.equals(token) ? of(requestUri, values.subList(2, values.size())) : rest;
  }

  boolean hasDialogToken() {
    return token.startsWith(DialogTokens.FAMILY);
  }

  static boolean startsWithDialogToken(List<String> lines) throws MalformedException {
    return !lines.isEmpty()
        && tokenIn(uriOf(Syntax.split(lines.get(0), ',').get(0))).startsWith(DialogTokens.FAMILY);
  }

  boolean hasPathToken() {
    return token.startsWith(PathTokens.FAMILY);
  }

  static SipUri uriOf(String value) throws MalformedException {
    return SipUri.parse(NameAddress.parse(value).uri());
  }

  private static String tokenIn(SipUri uri) {
    String user = uri.user();
    boolean isToken =
        TokenSigner.isOfFamily(user, DialogTokens.FAMILY)
            || TokenSigner.isOfFamily(user, PathTokens.FAMILY);
    return uri.isSip() && isToken ? user : "";
  }
}
