package dev.proxychain.proxy.routing;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.token.Branches;
import dev.proxychain.proxy.token.DialogTokens;
import dev.proxychain.proxy.token.Tokens;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides a request's trust level, and whether it must authenticate (RFC 3261 section 16.3, step
 * 6).
 */
final class AccessControl {
  private static final Access AFTER_AUTHENTICATION =
      new Access(TrustLevel.AUTHENTICATED, true, null);

  private final ProxyConfig config;
  private final Tokens tokens;
  private final @Nullable Authenticator authenticator;
  private final TargetSelector targets;
  private final ProvedFlows flows;

  AccessControl(
      ProxyConfig config,
      Tokens tokens,
      @Nullable Authenticator authenticator,
      TargetSelector targets,
      ProvedFlows flows) {
    this.config = config;
    this.tokens = tokens;
    this.authenticator = authenticator;
    this.targets = targets;
    this.flows = flows;
  }

  /** Returns null if the request relies on a token that is not valid for it. */
  @Nullable Access classify(RequestContext context) throws MalformedException {
    SipRequest request = context.request();
    if (request.is("REGISTER")) {
      return authenticator == null ? Access.as(TrustLevel.EXEMPT) : AFTER_AUTHENTICATION;
    }
    if (context.sender().source().isLoopback()) {
      Branches.Spiral spiral = tokens.branches().spiralOf(request);
      return spiral == null
          ? null
          : new Access(TrustLevel.valueOf(spiral.trustLevel()), false, null, spiral);
    }
    if (context.hasToTag() && context.routes().hasDialogToken()) {
      return inDialog(context);
    }
    if (context.trusted()) {
      return Access.as(TrustLevel.TRUSTED);
    }
    if (isInbound(context)) {
      return Access.as(TrustLevel.INBOUND);
    }
    return isChallenged(request) ? AFTER_AUTHENTICATION : Access.as(TrustLevel.EXEMPT);
  }

  private @Nullable Access inDialog(RequestContext context) throws MalformedException {
    DialogRoute dialog = DialogRoute.find(context, tokens.dialogs(), config.peers(), flows);
    if (dialog == null) {
      return null;
    }
    DialogTokens.Hop from = dialog.hops().from();
    if (context.trusted() || dialog.comesFromItsHop()) {
      boolean challenged =
          !context.trusted() && from.challenged() && isChallenged(context.request());
      return new Access(TrustLevel.IN_DIALOG, challenged, dialog);
    }
    // A phone that has reconnected, or whose NAT has moved it, must prove that it is the same user.
    return from.hasAccount() && !context.request().followsInvite() && authenticator != null
        ? new Access(TrustLevel.IN_DIALOG, true, dialog)
        : null;
  }

  /** Returns whether the user who has authenticated may send this request, and notes where from. */
  boolean accept(RequestContext context, Access access, AuthenticatedUser user) {
    DialogRoute dialog = access.dialog();
    if (dialog == null) {
      return true;
    }
    DialogTokens.Hop hop = dialog.hops().from();
    boolean isItsAccount =
        tokens.dialogs().accountMark(user.username(), context.request().callId())
            == hop.accountMark();
    if (isItsAccount) {
      // So that its ACK, which cannot be challenged, can follow from there.
      flows.add(hop, user.username(), context.sender().reply());
    }
    return isItsAccount || dialog.comesFromItsHop();
  }

  /**
   * Returns who began the call, if this is that caller's BYE from its own flow. The token has only
   * a mark of the account, so the name must come from From or from the credentials.
   */
  @Nullable Owner callerWhoHangsUp(RequestContext context, Access access) {
    SipRequest request = context.request();
    DialogRoute dialog = access.dialog();
    if (dialog == null || !request.is("BYE") || !dialog.comesFromItsHop()) {
      return null;
    }
    DialogTokens.Hops hops = dialog.hops();
    Predicate<String> isCaller =
        name -> tokens.dialogs().accountMark(name, request.callId()) == hops.from().accountMark();
    String name =
        isCaller.test(context.from().user())
            ? context.from().user()
            : credentialsOf(request).map(this::accountIn).filter(isCaller).findFirst().orElse("");
    return name.isEmpty()
        ? null
        : new Owner(name, tokens.dialogs().mask(hops.callersEpoch(), name, request.callId()));
  }

  private String accountIn(String credentials) {
    try {
      return config.realm().accountOf(AuthHeader.parse(credentials).text("username"));
    } catch (MalformedException e) {
      return "";
    }
  }

  private boolean isChallenged(SipRequest request) {
    return authenticator != null && authenticator.covers(request.method());
  }

  // A From with no host, such as a number, may be one of our users' aliases.
  private boolean isInbound(RequestContext context) {
    return config.allowsInbound()
        && !context.hasToTag()
        && context.from().isSip()
        && !config.realm().hasHost(context.from().host())
        && !bearsOwnCredentials(context.request())
        && !targets.phones(context).isEmpty();
  }

  private boolean bearsOwnCredentials(SipRequest request) {
    Authenticator ours = authenticator;
    return ours != null && credentialsOf(request).anyMatch(ours::isOwnCredentials);
  }

  private static Stream<String> credentialsOf(SipRequest request) {
    return Stream.of(HeaderName.PROXY_AUTHORIZATION, HeaderName.AUTHORIZATION)
        .flatMap(name -> request.headers(name).stream());
  }
}
