package dev.proxychain.proxy.routing;

import static java.util.Objects.requireNonNull;

import dev.proxychain.Arrival;
import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.Refusal;
import dev.proxychain.Verdict;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.proxy.locate.LocationService;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.locate.Trunks;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.token.Tokens;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Validates, authenticates and routes one request at a time (RFC 3261 sections 16.3 to 16.5). One
 * that has no {@link TrustLevel} is challenged or refused, and goes nowhere. Thread-safe.
 */
public final class Router {
  private final ProxyConfig config;
  private final @Nullable Authenticator authenticator;
  private final Owners owners;
  private final SecurityAgreement agreement;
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
      Owners owners,
      LocationService locations,
      Predicate<Flow> isConnected,
      SecurityAgreement.Policy agreementPolicy) {
    this.config = config;
    this.authenticator = authenticator;
    this.owners = owners;
    this.agreement = new SecurityAgreement(agreementPolicy, config, authenticator);
    this.validator = new RequestValidator(config, tokens.branches());
    var trunks = new Trunks(config.realms().directory(), config.listeners());
    var border = new RealmBorder(config, trunks);
    this.targets = new TargetSelector(config, tokens, owners, locations, border, trunks);
    this.accessControl =
        new AccessControl(
            config,
            tokens,
            authenticator,
            targets,
            new ProvedFlows(tokens.dialogs(), locations, owners, border, isConnected),
            border,
            trunks);
  }

  /**
   * Decides what to do with a request. It never blocks.
   *
   * @param executor where the work goes on if a credential must be fetched
   */
  public RoutingDecision route(SipRequest request, Sender sender, Executor executor) {
    try {
      RequestContext context = RequestContext.read(request, sender, config);
      RoutingDecision.Reply refusal = agreement.check(context);
      RoutingDecision.Reply answer = refusal == null ? validator.check(context) : refusal;
      if (answer != null) {
        return answer;
      }
      Access access = accessControl.classify(context);
      if (access == null) {
        return RoutingDecision.Reply.INVALID_TOKEN;
      }
      if (!access.challenged() && !agreement.restsOnDigest(context)) {
        return targets.select(context, access, null);
      }
      Owner caller = accessControl.callerWhoHangsUp(context, access);
      return caller == null
          ? authenticate(context, access, executor)
          : hangUp(caller, context, access, executor);
    } catch (MalformedException e) {
      return RoutingDecision.Reply.badRequest(e);
    }
  }

  /** Returns where a request of our own goes by its dialog token, or null if it has none. */
  public @Nullable Target targetInDialog(SipRequest request, Sender inTheNameOf)
      throws MalformedException {
    RequestContext context = RequestContext.read(request, inTheNameOf, config);
    DialogRoute dialog =
        context.routes().hasDialogToken() ? accessControl.routeInDialog(context) : null;
    return dialog == null ? null : dialog.target();
  }

  /** A caller that has lost its account during the call cannot log in, and may still end it. */
  private RoutingDecision hangUp(
      Owner caller, RequestContext context, Access access, Executor executor) {
    return Continuation.after(
        owners.check(caller),
        false,
        status ->
            status == Owners.Status.CURRENT
                ? authenticate(context, access, executor)
                : targets.select(context, access, null));
  }

  private RoutingDecision authenticate(RequestContext context, Access access, Executor executor)
      throws MalformedException {
    Authenticator ours = requireNonNull(authenticator);
    var refusal = new AtomicReference<@Nullable Refusal>();
    Arrival arrival = arrivalOf(context, access.dialog()).onRefusal(refusal::set);
    DirectoryEntry.Trunk trunk = accessControl.trunkOf(context, access);
    if (trunk != null && !agreement.restsOnDigest(context)) {
      Verdict verdict = Internals.get().byAddress(ours, trunk, context.request(), arrival);
      if (verdict instanceof Verdict.Accepted || !mayBeFromAPhone(context)) {
        return afterAuthentication(context, access, verdict, refusal.get());
      }
      refusal.set(null);
    }
    return Continuation.after(
        ours.authenticate(context.request(), arrival, executor),
        true,
        known -> afterAuthentication(context, access, known, refusal.get()));
  }

  /**
   * An extension that shares a trunk's network is challenged. A number that is not the trunk's is
   * refused.
   */
  private boolean mayBeFromAPhone(RequestContext context) {
    Realms realms = config.realms();
    Realm realm = realms.at(context.from().host(), realms.defaultRealm());
    return realm != null && realms.numberIn(context.from(), realm) == NumberRange.NONE;
  }

  private Arrival arrivalOf(RequestContext context, @Nullable DialogRoute dialog) {
    Flow source = context.sender().source();
    Arrival arrival = Arrival.from(source.remote());
    if (!source.transport().isStream()) {
      arrival = arrival.asDatagram(context.request()::received);
    }
    if (dialog == null) {
      return arrival;
    }
    Realm realm = accessControl.realmInDialog(context, dialog);
    return (realm == null ? arrival : Internals.get().inRealm(arrival, realm)).inKnownDialog();
  }

  private RoutingDecision afterAuthentication(
      RequestContext context, Access access, Verdict verdict, @Nullable Refusal refusal)
      throws MalformedException {
    if (!(verdict instanceof Verdict.Accepted accepted)) {
      return replyFor((Verdict.Rejection) verdict, refusal);
    }
    return afterLogin(context, access, accepted.user()).from(Owner.of(accepted.user()).account());
  }

  private RoutingDecision replyFor(Verdict.Rejection rejection, @Nullable Refusal refusal) {
    var reply = RoutingDecision.Reply.of(rejection);
    if (refusal == null) {
      return reply;
    }
    Realm realm = config.realms().named(refusal.realm());
    return reply
        .because(Reason.of(refusal.reason()))
        .from(realm == null || refusal.username().isEmpty() ? "" : realm.idOf(refusal.username()));
  }

  private RoutingDecision afterLogin(RequestContext context, Access access, AuthenticatedUser user)
      throws MalformedException {
    RoutingDecision.Reply altered = agreement.checkDigest(context, user);
    if (altered != null) {
      return altered;
    }
    return accessControl.accept(context, access, user)
        ? targets.select(context, access, user)
        : RoutingDecision.Reply.INVALID_TOKEN;
  }
}
