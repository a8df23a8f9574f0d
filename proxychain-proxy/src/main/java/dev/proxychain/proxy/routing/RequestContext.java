package dev.proxychain.proxy.routing;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.token.Branches;
import dev.proxychain.proxy.transport.Sender;

/**
 * A request with what every step of routing reads of it. Reading it is the syntax check of RFC 3261
 * section 16.3, step 1.
 *
 * @param trusted whether it came from a trusted peer
 */
record RequestContext(
    SipRequest request,
    Sender sender,
    boolean trusted,
    SipUri from,
    SipUri to,
    boolean hasToTag,
    RouteSet routes,
    int maxBreadth) {

  static RequestContext read(SipRequest request, Sender sender, ProxyConfig config)
      throws MalformedException {
    if (!request.is(request.sequenceMethod())) {
      throw new MalformedException("CSeq names another method");
    }
    if (request.callId().isEmpty()) {
      throw new MalformedException("Missing Call-ID header");
    }
    // Tokens are made from it, so a malformed one must be refused before anything is spent.
    request.fromTag();
    return new RequestContext(
        request,
        sender,
        !sender.source().isLoopback() && config.peers().isTrusted(sender),
        SipUri.parse(request.from().uri()),
        SipUri.parse(request.to().uri()),
        !request.toTag().isEmpty(),
        RouteSet.read(request, config),
        request.count(HeaderName.MAX_BREADTH, Admission.MAX_BREADTH));
  }

  SipUri target() {
    return routes.target();
  }

  String loopMark(Branches branches) {
    return branches.loopMark(request, routes.requestUri(), routes.token());
  }
}
