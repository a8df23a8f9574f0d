package dev.proxychain.examples.samples.proxy;

import gov.nist.javax.sip.message.SIPRequest;
import java.net.InetSocketAddress;
import java.util.Set;
import javax.sip.address.SipURI;
import javax.sip.address.URI;
import javax.sip.header.ProxyRequireHeader;
import javax.sip.header.RouteHeader;
import javax.sip.message.Request;
import javax.sip.message.Response;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a request may go (RFC 3261 16.3 to 16.5).
 *
 * <p>There are three places: the upstream, the address that a phone registered from, and the other
 * end of a dialog that this proxy record-routed. No Request-URI, Route or Contact ever chooses the
 * next hop, so the proxy is no open relay, whichever methods go unchallenged.
 */
final class Router {
  /** What to do with a request. */
  sealed interface Decision {}

  record Forward(Peer nextHop, boolean recordRoute) implements Decision {}

  record Register() implements Decision {}

  record Reject(int status) implements Decision {}

  private static final Set<String> DIALOG_FORMING =
      Set.of(Request.INVITE, Request.SUBSCRIBE, Request.REFER);

  private final @Nullable Peer upstream;
  private final boolean stateless;
  private final Set<String> ownHosts;
  private final boolean everyoneIsAUser;
  private final Registrar registrar;
  private final Tokens tokens;
  private final RecentInvites invites = new RecentInvites();

  /**
   * @param everyoneIsAUser true only if authentication is off
   */
  Router(
      ProxySettings settings,
      Set<String> ownHosts,
      boolean everyoneIsAUser,
      Registrar registrar,
      Tokens tokens) {
    this.upstream = settings.upstream();
    this.stateless = settings.stateless();
    this.ownHosts = ownHosts;
    this.everyoneIsAUser = everyoneIsAUser;
    this.registrar = registrar;
    this.tokens = tokens;
  }

  /** Decides, and sets the request's Request-URI and Route to match. */
  Decision route(SIPRequest request, boolean authenticated) {
    if (request.getMaxForwards().getMaxForwards() == 0) {
      return new Reject(Response.TOO_MANY_HOPS);
    }
    if (request.hasHeader(ProxyRequireHeader.NAME)) {
      return new Reject(Response.BAD_EXTENSION);
    }
    Tokens.DialogRoute dialog = tokens.readRoute(request);
    if (dialog != null) {
      Tokens.removeOwnRoutes(request);
      return new Forward(dialog.nextHop(), false);
    }
    request.removeHeader(RouteHeader.NAME);
    String method = request.getMethod();
    if (method.equals(Request.ACK) || method.equals(Request.CANCEL)) {
      return invites.contains(tokens.inviteKey(request))
          ? routeNew(request, true)
          : new Reject(Response.CALL_OR_TRANSACTION_DOES_NOT_EXIST);
    }
    if (request.getToTag() != null) {
      return new Reject(Response.FORBIDDEN);
    }
    // Taken before routing changes the Request-URI.
    String key = stateless && method.equals(Request.INVITE) ? tokens.inviteKey(request) : null;
    Decision decision = routeNew(request, authenticated || everyoneIsAUser);
    if (key != null && decision instanceof Forward) {
      invites.add(key);
    }
    return decision;
  }

  private Decision routeNew(SIPRequest request, boolean fromUser) {
    String method = request.getMethod();
    URI target = request.getRequestURI();
    // Not sips, which would need TLS on every hop.
    if (!target.getScheme().equals("sip") && !target.getScheme().equals("tel")) {
      return new Reject(Response.UNSUPPORTED_URI_SCHEME);
    }
    // A stranger gets a route token only if the operator leaves calls unchallenged.
    boolean recordRoute =
        DIALOG_FORMING.contains(method) && (fromUser || method.equals(Request.INVITE));
    if (upstream != null) {
      // The upstream trusts this proxy, and might relay a stranger's request to another domain.
      boolean local = target instanceof SipURI sip && ownHosts.contains(sip.getHost());
      return fromUser || local
          ? new Forward(upstream, recordRoute)
          : new Reject(Response.FORBIDDEN);
    }
    if (method.equals(Request.REGISTER)) {
      return fromUser ? new Register() : new Reject(Response.FORBIDDEN);
    }
    Registrar.Binding binding = registrar.find(target);
    if (binding == null) {
      return new Reject(Response.TEMPORARILY_UNAVAILABLE);
    }
    request.setRequestURI((URI) binding.contact().clone());
    return new Forward(binding.source(), recordRoute);
  }

  /** For the guard: a callee's From is whatever the caller dialled, and need not be its own. */
  boolean isFromCallee(Request request) {
    Tokens.DialogRoute dialog = tokens.readRoute((SIPRequest) request);
    return dialog != null && dialog.toCaller();
  }

  /** For the guard: the upstream has no account, and must be able to hang up. */
  boolean isFromUpstreamInDialog(Request request, InetSocketAddress source) {
    return upstream != null
        && upstream.address().getAddress().equals(source.getAddress())
        && isFromCallee(request);
  }
}
