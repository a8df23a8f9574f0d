package dev.proxychain.proxy.routing;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.token.Branches;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checks of RFC 3261 section 16.3 that come before authentication. */
final class RequestValidator {
  private static final List<String> METHODS_WITH_RULES =
      List.of("INVITE", "ACK", "REGISTER", "CANCEL");

  private final ProxyConfig config;
  private final Branches branches;

  RequestValidator(ProxyConfig config, Branches branches) {
    this.config = config;
    this.branches = branches;
  }

  /** Returns the answer to a request that goes no further, or null to go on. */
  RoutingDecision.@Nullable Reply check(RequestContext context) throws MalformedException {
    SipRequest request = context.request();
    if (request.is("OPTIONS") && isForProxyItself(context)) {
      return new RoutingDecision.Reply(200, "OK");
    }
    if (isMisspelled(request.method())) {
      return RoutingDecision.Reply.refusal(Reason.UNSUPPORTED, 501, "Not Implemented");
    }
    if (!isKnownScheme(context.target())) {
      return RoutingDecision.Reply.refusal(Reason.UNSUPPORTED, 416, "Unsupported URI Scheme");
    }
    if (request.count(HeaderName.MAX_FORWARDS, 1) == 0) {
      return RoutingDecision.Reply.refusal(Reason.TOO_MANY_HOPS, 483, "Too Many Hops");
    }
    // One that has looped has our Via and its first sender's.
    if (request.hasSecondVia() && Branches.hasLooped(request, context.loopMark(branches))) {
      return RoutingDecision.Reply.refusal(Reason.LOOP, 482, "Loop Detected");
    }
    if (!request.has(HeaderName.PROXY_REQUIRE) || request.followsInvite()) {
      return null;
    }
    List<String> required = RequestFields.optionTags(request, "Proxy-Require");
    return required.isEmpty() ? null : RoutingDecision.Reply.badExtension(required);
  }

  private boolean isForProxyItself(RequestContext context) {
    return context.routes().token().isEmpty()
        && context.target().user().isEmpty()
        && config.isSelf(context.target());
  }

  /** A next hop that ignores case would take "register" for a REGISTER that escaped its rules. */
  private static boolean isMisspelled(String method) {
    for (int n = 0; n < METHODS_WITH_RULES.size(); n++) {
      if (METHODS_WITH_RULES.get(n).equalsIgnoreCase(method)) {
        return !METHODS_WITH_RULES.get(n).equals(method);
      }
    }
    return false;
  }

  private static boolean isKnownScheme(SipUri target) {
    return target.isSip() || target.scheme().equals("tel") || target.scheme().equals("urn");
  }
}
