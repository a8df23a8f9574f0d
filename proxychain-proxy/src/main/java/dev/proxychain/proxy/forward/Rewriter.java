package dev.proxychain.proxy.forward;

import static dev.proxychain.proxy.message.HeaderName.AUTHORIZATION;
import static dev.proxychain.proxy.message.HeaderName.MAX_BREADTH;
import static dev.proxychain.proxy.message.HeaderName.MAX_FORWARDS;
import static dev.proxychain.proxy.message.HeaderName.PATH;
import static dev.proxychain.proxy.message.HeaderName.PROXY_AUTHORIZATION;
import static dev.proxychain.proxy.message.HeaderName.P_ASSERTED_IDENTITY;
import static dev.proxychain.proxy.message.HeaderName.RECORD_ROUTE;
import static dev.proxychain.proxy.message.HeaderName.ROUTE;
import static dev.proxychain.proxy.message.HeaderName.SECURITY_VERIFY;
import static dev.proxychain.proxy.message.HeaderName.SUPPORTED;
import static dev.proxychain.proxy.message.HeaderName.VIA;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.registrar.Outbound;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.ProxyConfig;
import dev.proxychain.proxy.routing.TrustLevel;
import dev.proxychain.proxy.token.Branches;
import dev.proxychain.proxy.token.DialogTokens;
import dev.proxychain.proxy.token.HopProof;
import dev.proxychain.proxy.token.Tokens;
import dev.proxychain.proxy.transport.Listener;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes an admitted request into the one that is sent on (RFC 3261 section 16.6). Thread-safe. */
public final class Rewriter {
  private static final int INITIAL_MAX_FORWARDS = 70;
  private static final List<String> DIALOG_METHODS =
      List.of("INVITE", "SUBSCRIBE", "REFER", "NOTIFY");

  private final ProxyConfig config;
  private final Tokens tokens;
  private final @Nullable Authenticator authenticator;

  public Rewriter(ProxyConfig config, Tokens tokens, @Nullable Authenticator authenticator) {
    this.config = config;
    this.tokens = tokens;
    this.authenticator = authenticator;
  }

  /** Makes the changes that all targets share. Call it once, before a {@link RequestFilter}. */
  public void clean(SipRequest request, Admission admission) throws MalformedException {
    int hopsLeft = request.count(MAX_FORWARDS, INITIAL_MAX_FORWARDS + 1) - 1;
    request.replace("Max-Forwards", Integer.toString(hopsLeft));
    removeOwnCredentials(request, admission);
    request.remove(ROUTE);
    request.remove(SECURITY_VERIFY);
    if (!config.peers().members().all().isEmpty()) {
      request.remove(HopProof.HEADER);
    }
    AuthenticatedUser user = admission.user();
    String identity = user == null ? null : Assertions.identityOf(user, request, config);
    if (!admission.trusted() && !admission.isSpiral()) {
      Assertions.removeFrom(request);
      Assertions.removeVerdicts(request);
      request.remove(PATH);
    }
    if (user != null && identity != null) {
      request.remove(HeaderName.P_PREFERRED_IDENTITY);
      request.replace(P_ASSERTED_IDENTITY.text(), "<" + identity + ">");
      if (user.address().isEmpty() && Assertions.isAnonymous(SipUri.parse(request.from().uri()))) {
        Assertions.makePrivate(request);
      }
    }
  }

  private void removeOwnCredentials(SipRequest request, Admission admission) {
    boolean one =
        request.has(AUTHORIZATION) != request.has(PROXY_AUTHORIZATION)
            && !request.repeats(AUTHORIZATION)
            && !request.repeats(PROXY_AUTHORIZATION);
    if (admission.user() != null && one) {
      // It is what authenticated the request, and need not be parsed again.
      request.remove(AUTHORIZATION);
      request.remove(PROXY_AUTHORIZATION);
    } else if (authenticator != null
        && (request.has(AUTHORIZATION) || request.has(PROXY_AUTHORIZATION))) {
      request.removeIf(AUTHORIZATION.text(), authenticator::isOwnCredentials);
      request.removeIf(PROXY_AUTHORIZATION.text(), authenticator::isOwnCredentials);
    }
  }

  /**
   * Addresses the cleaned request, or a copy of it, to one target.
   *
   * @param attempt 0, or more if the request goes to this target again as a new transaction
   * @return the branch of our Via
   */
  public String address(SipRequest request, Admission admission, Target target, int attempt)
      throws MalformedException {
    route(request, target);
    if (request.is("REGISTER")) {
      addPath(request, admission, target);
    } else if (DIALOG_METHODS.contains(request.method())) {
      recordRoute(request, admission, target);
    }
    int branches = admission.forks() ? admission.targets().size() : 1;
    if (branches > 1 || request.count(MAX_BREADTH, 0) > Admission.MAX_BREADTH) {
      int breadth =
          Math.min(Admission.MAX_BREADTH, request.count(MAX_BREADTH, Admission.MAX_BREADTH));
      request.replace("Max-Breadth", Integer.toString(breadth / branches));
    }
    if (Assertions.isPrivate(request) && !config.peers().isTrusted(target.flow())) {
      Assertions.withhold(request);
    }
    String branch =
        tokens
            .branches()
            .issue(request, admission.loopMark(), admission.sender().reply(), target, attempt);
    String via = target.flow().listener().via(branch) + StirReasons.viaParameter(request);
    if (target.flow().isLoopback()) {
      var spiral = new Branches.Spiral(admission.party(), admission.level().name());
      via += tokens.branches().spiralParameter(request, branch, spiral);
    }
    request.prependOwn(VIA, via);
    Member member = config.peers().members().at(target.flow());
    boolean toDevice = admission.forks() || admission.level() == TrustLevel.CLUSTER;
    if (member != null && (admission.dialog() != null || toDevice)) {
      var purpose = admission.dialog() != null ? HopProof.Purpose.DIALOG : HopProof.Purpose.DEVICE;
      new HopProof(purpose, admission.party()).addTo(request, branch, member);
    }
    return branch;
  }

  static void route(SipRequest request, Target target) throws MalformedException {
    List<String> routes = target.routes();
    String requestUri = target.requestUri();
    if (!routes.isEmpty() && uriOf(routes.get(0)).parameter("lr") == null) {
      // A strict router expects itself in the request line (step 6).
      routes = new ArrayList<>(routes);
      routes.add("<" + requestUri + ">");
      requestUri = NameAddress.parse(routes.remove(0)).uri();
    }
    if (!requestUri.equals(request.requestUri())) {
      request.requestUri(requestUri);
    }
    if (!routes.isEmpty()) {
      request.prependAll("Route", routes);
    }
  }

  private void addPath(SipRequest request, Admission admission, Target target)
      throws MalformedException {
    String token = tokens.paths().issue(admission.sender().reply(), Owner.of(admission.user()));
    String path = target.flow().listener().route(token, isSips(target));
    request.prependOwn(
        PATH, Outbound.needsMarkInPath(request) ? path.replace(";lr>", ";lr;ob>") : path);
    if (request.headers(SUPPORTED).stream().noneMatch(tags -> tags.contains("path"))) {
      // The phone takes no part in Path, but a registrar may refuse it without this tag.
      request.prepend("Supported", "path");
    }
  }

  private void recordRoute(SipRequest request, Admission admission, Target target)
      throws MalformedException {
    DialogTokens.Hops hops = admission.dialog();
    if (!request.hasToTag()) {
      hops = newDialog(request, admission, target);
    } else if (hops == null || !request.is("NOTIFY")) {
      // Only a NOTIFY can still set up a route set, by overtaking the 200 (RFC 6665 section 4.3).
      return;
    }
    String token = tokens.dialogs().issue(hops, request);
    Listener inward = admission.sender().source().listener();
    Listener outward = target.flow().listener();
    if (!inward.equals(outward)) {
      // Each side must find a route that it can reach (RFC 5658).
      request.prependOwn(RECORD_ROUTE, inward.route(token, isSips(target)));
    }
    request.prependOwn(RECORD_ROUTE, outward.route(token, isSips(target)));
  }

  private DialogTokens.Hops newDialog(SipRequest request, Admission admission, Target target)
      throws MalformedException {
    DialogTokens dialogs = tokens.dialogs();
    Owner owner = Owner.of(admission.user());
    String recorded = request.first(RECORD_ROUTE);
    var caller =
        new DialogTokens.Hop(
            config.peers().flowTo(admission.sender()),
            admission.level().answersChallenges(),
            !admission.sender().reply().equals(admission.sender().source()),
            recorded != null
                && DialogTokens.isToken(Tokens.in(uriOf(Syntax.split(recorded, ',').get(0)))),
            dialogs.accountMark(owner.account(), request.callId()));
    boolean toProxy =
        target.flow().isLoopback() || config.peers().members().at(target.flow()) != null;
    var callee =
        new DialogTokens.Hop(
            target.flow(),
            false,
            false,
            false,
            dialogs.accountMark(toProxy ? "" : target.owner().account(), request.callId()));
    return new DialogTokens.Hops(
        caller, callee, true, dialogs.mask(owner.epoch(), owner.account(), request.callId()));
  }

  private static boolean isSips(Target target) {
    return target.requestUri().regionMatches(true, 0, "sips:", 0, 5);
  }

  private static SipUri uriOf(String route) throws MalformedException {
    return SipUri.parse(NameAddress.parse(route).uri());
  }
}
