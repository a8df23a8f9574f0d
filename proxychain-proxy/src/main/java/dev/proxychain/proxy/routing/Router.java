package dev.proxychain.proxy.routing;

import static java.util.Objects.requireNonNull;

import dev.proxychain.Arrival;
import dev.proxychain.Authenticator;
import dev.proxychain.Verdict;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.LocationService;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.token.Tokens;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Validates, authenticates and routes one request at a time (RFC 3261 sections 16.3 to 16.5). One
 * that has no {@link TrustLevel} is challenged or refused, and goes nowhere. Thread-safe.
 */
public final class Router {
  private final ProxyConfig config;
  private final @Nullable Authenticator authenticator;
  private final RequestValidator validator;
  private final AccessControl accessControl;
  private final TargetSelector targets;

  /**
   * Creates a router.
   *
   * @param authenticator null to challenge nothing, which leaves every method exempt
   * @param isConnected whether a TCP or TLS flow has an open connection
   */
  public Router(
      ProxyConfig config,
      Tokens tokens,
      @Nullable Authenticator authenticator,
      LocationService locations,
      Predicate<Flow> isConnected) {
    this.config = config;
    this.authenticator = authenticator;
    this.validator = new RequestValidator(config, tokens.branches());
    this.targets = new TargetSelector(config, tokens, locations);
    this.accessControl =
        new AccessControl(
            config,
            tokens,
            authenticator,
            targets,
            new Reconnections(config, isConnected, tokens.dialogs()));
  }

  /**
   * Decides what to do with a request. It never blocks.
   *
   * @param executor where the work goes on if a credential must be fetched
   */
  public RoutingDecision route(SipRequest request, Sender sender, Executor executor) {
    try {
      RequestContext context = RequestContext.read(request, sender, config);
      RoutingDecision.Reply answer = validator.check(context);
      if (answer != null) {
        return answer;
      }
      Access access = accessControl.classify(context);
      if (access == null) {
        return RoutingDecision.Reply.INVALID_TOKEN;
      }
      if (!access.challenged()) {
        return targets.select(context, access, null);
      }
      CompletableFuture<Verdict> verdict = authenticate(context, access, executor);
      return verdict.isDone()
          ? afterAuthentication(context, access, verdict.join())
          : new RoutingDecision.Deferred(
              verdict.thenApply(late -> afterAuthentication(context, access, late)));
    } catch (MalformedException e) {
      return RoutingDecision.Reply.badRequest(e);
    }
  }

  private CompletableFuture<Verdict> authenticate(
      RequestContext context, Access access, Executor executor) {
    Flow source = context.sender().source();
    Arrival arrival = Arrival.from(source.remote());
    if (!source.transport().isStream()) {
      arrival = arrival.asDatagram(context.request()::received);
    }
    return requireNonNull(authenticator)
        .authenticate(
            context.request(),
            access.dialog() == null ? arrival : arrival.inKnownDialog(),
            executor);
  }

  private RoutingDecision afterAuthentication(
      RequestContext context, Access access, Verdict verdict) {
    if (!(verdict instanceof Verdict.Accepted accepted)) {
      return RoutingDecision.Reply.of((Verdict.Rejection) verdict);
    }
    try {
      return accessControl.accept(context, access, accepted.user())
          ? targets.select(context, access, accepted.user())
          : RoutingDecision.Reply.INVALID_TOKEN;
    } catch (MalformedException e) {
      return RoutingDecision.Reply.badRequest(e);
    }
  }
}
