package dev.proxychain.proxy.routing;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Trunks;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.token.Branches;
import dev.proxychain.proxy.token.DialogTokens;
import dev.proxychain.proxy.token.HopProof;
import dev.proxychain.proxy.token.Tokens;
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
  private final RealmBorder border;
  private final Trunks trunks;

  AccessControl(
      ProxyConfig config,
      Tokens tokens,
      @Nullable Authenticator authenticator,
      TargetSelector targets,
      ProvedFlows flows,
      RealmBorder border,
      Trunks trunks) {
    this.border = border;
    this.trunks = trunks;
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
          : new Access(TrustLevel.valueOf(spiral.trustLevel()), false, null, spiral, null);
    }
    Member member = config.peers().members().of(context.sender());
    if (context.hasToTag() && context.routes().hasDialogToken()) {
      Access access = inDialog(context);
      // Without a proof it still passes on its token, and only loses what it asserts.
      return access == null || member == null
          ? access
          : access.with(HopProof.check(request, HopProof.Purpose.DIALOG, member));
    }
    if (context.routes().hasDeviceRoute() || (member != null && HopProof.isIn(request))) {
      return member == null ? null : fromMember(context, member);
    }
    if (context.trusted()) {
      return Access.as(TrustLevel.TRUSTED);
    }
    if (isInbound(context)) {
      return Access.as(TrustLevel.INBOUND);
    }
    return isChallenged(request) ? AFTER_AUTHENTICATION : Access.as(TrustLevel.EXEMPT);
  }

  /**
   * The CANCEL or ACK that a transaction makes has no proof, and counts as any stranger's would.
   */
  private static @Nullable Access fromMember(RequestContext context, Member member) {
    SipRequest request = context.request();
    if (!context.routes().hasDeviceRoute()) {
      return null;
    } else if (request.followsInvite() && !HopProof.isIn(request)) {
      return Access.as(TrustLevel.EXEMPT);
    }
    HopProof proof = HopProof.check(request, HopProof.Purpose.DEVICE, member);
    return proof == null ? null : Access.as(TrustLevel.CLUSTER).with(proof);
  }

  @Nullable DialogRoute routeInDialog(RequestContext context) throws MalformedException {
    return DialogRoute.find(context, tokens.dialogs(), config.peers(), flows);
  }

  private @Nullable Access inDialog(RequestContext context) throws MalformedException {
    DialogRoute dialog = routeInDialog(context);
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
    String account = Owner.of(user).account();
    boolean isItsAccount = isAt(hop, account, context);
    if (isItsAccount) {
      // So that its ACK, which cannot be challenged, can follow from there.
      flows.add(hop, account, context.sender().reply());
    }
    return isItsAccount || dialog.comesFromItsHop();
  }

  private boolean isAt(DialogTokens.Hop hop, String accountId, RequestContext context) {
    return tokens.dialogs().accountMark(accountId, context.request().callId()) == hop.accountMark();
  }

  /**
   * Returns the trunk that the sender's address authenticates, or null. Phones may share its
   * network: they register, and bring credentials or a dialog of their own.
   */
  DirectoryEntry.@Nullable Trunk trunkOf(RequestContext context, Access access) {
    DirectoryEntry.Trunk trunk = trunks.at(context.sender());
    if (trunk == null
        || context.request().is("REGISTER")
        || bearsOwnCredentials(context.request())) {
      return null;
    }
    DialogRoute dialog = access.dialog();
    return dialog == null || isAt(dialog.hops().from(), trunk.accountId(), context) ? trunk : null;
  }

  /**
   * Returns the realm of a dialog's sender, or null if the request must tell. A callee's From is
   * whatever the caller dialled, perhaps in another realm.
   */
  @Nullable Realm realmInDialog(RequestContext context, DialogRoute dialog) {
    if (!config.realms().hasSeveral()) {
      return null;
    }
    String account = accountInFrom(context, dialog);
    return account == null ? null : config.realms().of(account);
  }

  private @Nullable String accountInFrom(RequestContext context, DialogRoute dialog) {
    for (String account : border.accountsAt(context.from(), context)) {
      if (isAt(dialog.hops().from(), account, context)) {
        return account;
      }
    }
    return null;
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
    String account = accountInFrom(context, dialog);
    if (account == null) {
      account =
          credentialsOf(request)
              .map(this::accountIn)
              .filter(id -> isAt(hops.from(), id, context))
              .findFirst()
              .orElse("");
    }
    return account.isEmpty()
        ? null
        : new Owner(account, tokens.dialogs().mask(hops.callersEpoch(), account, request.callId()));
  }

  private String accountIn(String credentials) {
    try {
      AuthHeader header = AuthHeader.parse(credentials);
      Realms realms = config.realms();
      Realm realm =
          requireNonNullElse(
              realms.named(requireNonNullElse(header.optional("realm"), "")),
              realms.defaultRealm());
      return realm.idOf(realm.accountOf(header.text("username")));
    } catch (MalformedException e) {
      return "";
    }
  }

  private boolean isChallenged(SipRequest request) {
    return authenticator != null && authenticator.covers(request.method());
  }

  // A From with no host, such as a number, may be one of our users' aliases.
  private boolean isInbound(RequestContext context) throws MalformedException {
    return config.allowsInbound()
        && !context.hasToTag()
        && context.from().isSip()
        && !config.realms().hasHost(context.from().host())
        && trunks.at(context.sender()) == null
        && !bearsOwnCredentials(context.request())
        && targets.reachesSomebody(context);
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
