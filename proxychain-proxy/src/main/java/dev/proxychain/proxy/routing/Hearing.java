package dev.proxychain.proxy.routing;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.Arrival;
import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.RequestView;
import dev.proxychain.Verdict;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.locate.LocationService;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import dev.proxychain.proxy.transport.Transport;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request's way to its ruling: first which standing it has, then where that lets it go. */
final class Hearing {
  private static final Set<String> SCHEMES = Set.of("sip", "sips", "tel", "urn");
  private static final Set<String> METHODS_WITH_RULES =
      Set.of("REGISTER", "INVITE", "ACK", "CANCEL");
  private static final RoutingDecision INVALID_TOKEN =
      new RoutingDecision.Reply(403, "Invalid Route Token");
  private static final RoutingDecision NOT_FOUND = new RoutingDecision.Reply(404, "Not Found");

  private final Router policy;
  private final ProxyConfig site;
  private final RequestView request;
  private final Sender sender;
  private final Supplier<ByteBuffer> message;
  private final Executor executor;
  private final Envelope envelope;
  private final RouteSet routes;
  private final SipUri target;
  private final String loopMark;
  private final int breadth;
  private final boolean trusted;

  private @Nullable AuthenticatedUser user;

  Hearing(
      Router policy,
      RequestView request,
      Sender sender,
      Supplier<ByteBuffer> message,
      Executor executor)
      throws MalformedException {
    this.policy = policy;
    this.site = policy.site;
    this.request = request;
    this.sender = sender;
    this.message = message;
    this.executor = executor;
    this.envelope = Envelope.read(request);
    this.routes = RouteSet.read(request, site);
    this.target = SipUri.parse(routes.requestUri());
    this.loopMark = policy.tokens.branches().loopMark(envelope, routes);
    this.breadth = Envelope.count(request, "Max-Breadth", Rewriter.MAX_BREADTH);
    this.trusted = !sender.source().isLoopback() && site.peers().isTrusted(sender);
  }

  CompletableFuture<RoutingDecision> rule() throws MalformedException {
    if (envelope.is("OPTIONS") && routes.token().isEmpty() && isForProxyItself()) {
      return completedFuture(new RoutingDecision.Reply(200, "OK"));
    }
    RoutingDecision invalid = validate();
    if (invalid != null) {
      return completedFuture(invalid);
    }
    if (envelope.is("REGISTER")) {
      return policy.authenticator == null
          ? completedFuture(register(TrustLevel.EXEMPT))
          : authenticated(false, () -> register(TrustLevel.AUTHENTICATED));
    }
    if (sender.source().isLoopback()) {
      TrustLevel before = policy.tokens.branches().standingOfSpiral(envelope, request.requestUri());
      return completedFuture(before == null ? INVALID_TOKEN : route(before));
    }
    if (routes.hasDialogToken() && envelope.hasToTag()) {
      return inDialog();
    }
    if (trusted) {
      return completedFuture(routes.hasPathToken() ? downPath() : route(TrustLevel.TRUSTED));
    }
    if (isInbound()) {
      return completedFuture(route(TrustLevel.INBOUND));
    }
    return isChallenged()
        ? authenticated(false, () -> route(TrustLevel.AUTHENTICATED))
        : completedFuture(route(TrustLevel.EXEMPT));
  }

  private boolean isForProxyItself() {
    return target.user().isEmpty() && site.isSelf(target);
  }

  /** The checks of RFC 3261 section 16.3 that come before authentication. */
  private @Nullable RoutingDecision validate() throws MalformedException {
    String method = envelope.method();
    // A next hop that ignores case would take "register" for a REGISTER that escaped its rules.
    if (!METHODS_WITH_RULES.contains(method)
        && METHODS_WITH_RULES.contains(method.toUpperCase(Locale.ROOT))) {
      return new RoutingDecision.Reply(501, "Not Implemented");
    }
    if (!SCHEMES.contains(target.scheme())) {
      return new RoutingDecision.Reply(416, "Unsupported URI Scheme");
    }
    if (Envelope.count(request, "Max-Forwards", Rewriter.INITIAL_MAX_FORWARDS) == 0) {
      return new RoutingDecision.Reply(483, "Too Many Hops");
    }
    if (Branches.hasLooped(request, loopMark)) {
      return new RoutingDecision.Reply(482, "Loop Detected");
    }
    List<String> required =
        envelope.followsInvite() ? List.of() : RequestFields.optionTags(request, "Proxy-Require");
    return required.isEmpty() ? null : RoutingDecision.Reply.badExtension(required);
  }

  private boolean isChallenged() {
    return policy.authenticator != null && policy.authenticator.covers(envelope.method());
  }

  private CompletableFuture<RoutingDecision> authenticated(
      boolean inDialog, Supplier<RoutingDecision> then) {
    Arrival arrival = Arrival.from(sender.source().remote());
    arrival = sender.source().transport().isStream() ? arrival : arrival.asDatagram(message);
    return requireNonNull(policy.authenticator)
        .authenticate(request, inDialog ? arrival.inKnownDialog() : arrival, executor)
        .thenApply(
            verdict -> {
              if (verdict instanceof Verdict.Accepted accepted) {
                user = accepted.user();
                return then.get();
              }
              return RoutingDecision.Reply.of((Verdict.Rejection) verdict);
            });
  }

  private RoutingDecision register(TrustLevel standing) {
    if (user != null) {
      policy.reconnections.registered(
          site.addressOfRecord(envelope.to()), user.username(), sender.reply());
    }
    List<Peer> upstreams = site.peers().upstreams();
    return upstreams.isEmpty()
        ? new RoutingDecision.Register(user == null ? "" : user.username(), trusted)
        : toPeers(standing, upstreams);
  }

  private CompletableFuture<RoutingDecision> inDialog() {
    var crossing = DialogRoute.find(policy, envelope, routes, sender);
    if (crossing == null) {
      return completedFuture(INVALID_TOKEN);
    }
    DialogTokens.Hop from = crossing.passage().from();
    Supplier<RoutingDecision> onward =
        () -> admit(TrustLevel.IN_DIALOG, List.of(crossing.target()), false, crossing.passage());
    if (trusted || crossing.comesFromItsHop()) {
      return !trusted && from.challenged() && isChallenged()
          ? authenticated(true, onward)
          : completedFuture(onward.get());
    }
    // A phone that has reconnected, or whose NAT has moved it, must prove that it is the same user.
    if (!from.hasAccount() || envelope.followsInvite() || policy.authenticator == null) {
      return completedFuture(INVALID_TOKEN);
    }
    return authenticated(true, () -> takesOver(from) ? onward.get() : INVALID_TOKEN);
  }

  /** Moves the hop to this sender if it is the same account's, so that its ACK can follow. */
  private boolean takesOver(DialogTokens.Hop hop) {
    String account = requireNonNull(user).username();
    if (policy.tokens.dialogs().accountMark(account, envelope.callId()) != hop.accountMark()) {
      return false;
    }
    policy.reconnections.moved(hop, sender.reply());
    return true;
  }

  private RoutingDecision downPath() {
    Target phone = policy.tokens.paths().open(routes);
    return phone == null ? INVALID_TOKEN : admit(TrustLevel.TRUSTED, List.of(phone), false, null);
  }

  // A From with no host, such as a number, may be one of our users' aliases.
  private boolean isInbound() {
    return policy.allowsInbound
        && !envelope.hasToTag()
        && envelope.from().isSip()
        && !site.realm().hasHost(envelope.from().host())
        && !bearsOwnCredentials()
        && !phones().isEmpty();
  }

  private boolean bearsOwnCredentials() {
    Authenticator authenticator = policy.authenticator;
    return authenticator != null
        && Stream.of(AuthHeader.PROXY_AUTHORIZATION, AuthHeader.AUTHORIZATION)
            .flatMap(name -> request.headers(name).stream())
            .anyMatch(authenticator::isOwnCredentials);
  }

  private List<Target> phones() {
    return policy.locations == LocationService.NONE
        ? List.of()
        : policy.locations.find(site.addressOfRecord(target));
  }

  /** The operator's routes. What the sender put in Route counts for nothing. */
  private RoutingDecision route(TrustLevel standing) {
    List<Target> phones = phones();
    if (!phones.isEmpty()) {
      return admit(standing, phones, true, null);
    }
    boolean ours = site.realm().hasHost(target.host());
    List<Peer> staticRoute = site.peers().routeFor(target.host(), ours);
    List<Peer> upstreams = site.peers().upstreams();
    if (standing == TrustLevel.INBOUND) {
      return NOT_FOUND;
    } else if (staticRoute != null) {
      return standing.mayUseStaticRoutes()
          ? toPeers(standing, staticRoute)
          : new RoutingDecision.Reply(403, "Relaying Not Allowed");
    } else if (!upstreams.isEmpty() && !site.peers().isUpstream(sender)) {
      return toPeers(standing, upstreams);
    }
    return ours && upstreams.isEmpty()
        ? new RoutingDecision.Reply(480, "Temporarily Unavailable")
        : NOT_FOUND;
  }

  /** Lists the peers' addresses in order, with those that do not answer as the last resort. */
  private RoutingDecision toPeers(TrustLevel standing, List<Peer> peers) {
    List<Target> targets = new ArrayList<>();
    int up = 0;
    for (Peer peer : peers) {
      for (Flow flow : peer.flows()) {
        var hop = new Target(flow, routes.requestUri(), List.of(), "");
        targets.add(peer.isUp(flow) ? up++ : targets.size(), hop);
      }
    }
    return targets.isEmpty()
        ? RoutingDecision.Reply.unavailable(Duration.ofSeconds(5))
        : admit(standing, targets, false, null);
  }

  private RoutingDecision admit(
      TrustLevel standing,
      List<Target> targets,
      boolean forks,
      DialogTokens.@Nullable Passage dialog) {
    // RFC 5630 section 5.3: a SIPS request stays on TLS, even on the last hop.
    List<Target> allowed =
        target.scheme().equals("sips") && dialog == null
            ? targets.stream().filter(to -> to.flow().transport() == Transport.TLS).toList()
            : targets;
    if (allowed.isEmpty()) {
      return new RoutingDecision.Reply(480, "SIPS Not Allowed");
    }
    if (forks && allowed.size() > breadth) {
      return new RoutingDecision.Reply(440, "Max-Breadth Exceeded");
    }
    return new Admission(
        standing, user, sender, trusted, allowed, forks, dialog, envelope, loopMark);
  }
}
