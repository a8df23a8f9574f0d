package dev.proxychain.proxy.locate;

import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.transport.Flow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One place to send a request to.
 *
 * @param requestUri what the request line says there
 * @param routes the values of Route that go with it
 * @param owner whose phone this is, if we know
 * @param nextFlow another way to the same phone, for when this one fails (RFC 5626 section 7)
 */
public record Target(
    Flow flow, String requestUri, List<String> routes, Owner owner, @Nullable Target nextFlow) {
  public Target(Flow flow, String requestUri, List<String> routes, Owner owner) {
    this(flow, requestUri, routes, owner, null);
  }

  /** Returns it with this user in the request line, unless it forwards to another of our users. */
  public Target withUser(String user) {
    int scheme = requestUri.indexOf(':') + 1;
    int host = Math.max(scheme, requestUri.indexOf('@') + 1);
    boolean stays = flow.isLoopback() || !requestUri.regionMatches(true, 0, "sip", 0, 3);
    String uri =
        stays
            ? requestUri
            : requestUri.substring(0, scheme)
                + SipUri.escapeUser(user)
                + "@"
                + requestUri.substring(host);
    return new Target(flow, uri, routes, owner, nextFlow == null ? null : nextFlow.withUser(user));
  }

  /** Returns it with this request line, unless it forwards to another of our users. */
  public Target withRequestUri(String uri) {
    return flow.isLoopback()
        ? this
        : new Target(
            flow, uri, routes, owner, nextFlow == null ? null : nextFlow.withRequestUri(uri));
  }

  /** Returns it with one more flow, to try after its others. */
  public Target or(Target last) {
    return new Target(flow, requestUri, routes, owner, nextFlow == null ? last : nextFlow.or(last));
  }

  /**
   * Returns it for a SIP or a SIPS request, whose scheme must not change on the way (RFC 5630
   * section 5.3). That is null if no flow is secure enough.
   */
  public @Nullable Target forScheme(boolean sips) {
    Target next = nextFlow == null ? null : nextFlow.forScheme(sips);
    if (sips && !flow.transport().isSecure()) {
      return next;
    }
    String other = sips ? "sip:" : "sips:";
    String uri =
        requestUri.regionMatches(true, 0, other, 0, other.length())
            ? (sips ? "sips:" : "sip:") + requestUri.substring(other.length())
            : requestUri;
    return new Target(flow, uri, routes, owner, next);
  }
}
