package dev.proxychain.proxy.routing;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.EditableRequest;
import dev.proxychain.proxy.transport.Listener;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Makes an admitted request into the one that is sent on (RFC 3261 section 16.6). */
public final class Rewriter {
  static final int INITIAL_MAX_FORWARDS = 70;
  static final int MAX_BREADTH = 60;
  private static final Set<String> DIALOG_METHODS =
      Set.of("INVITE", "SUBSCRIBE", "REFER", "NOTIFY");

  private final ProxyConfig site;
  private final Tokens tokens;
  private final Predicate<String> isOwnCredentials;

  Rewriter(ProxyConfig site, Tokens tokens, Predicate<String> isOwnCredentials) {
    this.site = site;
    this.tokens = tokens;
    this.isOwnCredentials = isOwnCredentials;
  }

  /** Makes the changes that all targets share. Call it once, before a {@link RequestFilter}. */
  public void clean(EditableRequest request, Admission admission) throws MalformedException {
    int hopsLeft = Envelope.count(request, "Max-Forwards", INITIAL_MAX_FORWARDS + 1) - 1;
    request.replace("Max-Forwards", Integer.toString(hopsLeft));
    request.removeIf(AuthHeader.AUTHORIZATION, isOwnCredentials);
    request.removeIf(AuthHeader.PROXY_AUTHORIZATION, isOwnCredentials);
    request.remove("Route");
    if (!admission.trusted() && !admission.isSpiral()) {
      Assertions.removeFrom(request);
      request.remove("Path");
    }
    AuthenticatedUser user = admission.user();
    if (user != null && user.address().isPresent()) {
      SipUri address = SipUri.parse(user.address().get());
      String asserted =
          address.scheme().equals("tel") ? "tel:" + address.user() : site.addressOfRecord(address);
      request.replace(Assertions.IDENTITY, "<" + asserted + ">");
    }
  }

  /**
   * Addresses a copy of the cleaned request to one target.
   *
   * @param attempt 0, or more if the request goes to this target again as a new transaction
   */
  public void address(EditableRequest request, Admission admission, Target target, int attempt)
      throws MalformedException {
    Envelope envelope = admission.envelope();
    boolean sips = target.requestUri().regionMatches(true, 0, "sips:", 0, 5);
    route(request, target);
    if (envelope.is("REGISTER")) {
      String token = tokens.paths().issue(admission.sender().reply(), accountOf(admission));
      request.prepend("Path", target.flow().listener().route(token, sips));
      if (request.headers("Supported").stream().noneMatch(tags -> tags.contains("path"))) {
        // The phone takes no part in Path, but a registrar may refuse it without this tag.
        request.prepend("Supported", "path");
      }
    } else if (DIALOG_METHODS.contains(envelope.method())) {
      recordRoute(request, envelope, admission, target, sips);
    }
    if (admission.forks() && admission.targets().size() > 1) {
      int breadth = Math.min(MAX_BREADTH, Envelope.count(request, "Max-Breadth", MAX_BREADTH));
      request.replace("Max-Breadth", Integer.toString(breadth / admission.targets().size()));
    }
    if (Assertions.isPrivate(request.headers("Privacy"))
        && !site.peers().isTrusted(target.flow())) {
      Assertions.HEADERS.forEach(request::remove);
    }
    String branch = tokens.branches().issue(envelope, admission, target, attempt);
    String via = target.flow().listener().via(branch);
    if (target.flow().isLoopback()) {
      TrustLevel standing = admission.standing();
      via += tokens.branches().spiralParameter(envelope, standing, branch, request.requestUri());
    }
    request.prepend("Via", via);
  }

  private static void route(EditableRequest request, Target target) throws MalformedException {
    List<String> routes = new ArrayList<>(target.routes());
    String requestUri = target.requestUri();
    if (!routes.isEmpty() && RouteSet.uriOf(routes.get(0)).parameter("lr") == null) {
      // A strict router expects itself in the request line (step 6).
      routes.add("<" + requestUri + ">");
      requestUri = NameAddress.parse(routes.remove(0)).uri();
    }
    if (!requestUri.equals(request.requestUri())) {
      request.requestUri(requestUri);
    }
    for (int n = routes.size() - 1; n >= 0; n--) {
      request.prepend("Route", routes.get(n));
    }
  }

  private void recordRoute(
      EditableRequest request, Envelope envelope, Admission admission, Target target, boolean sips)
      throws MalformedException {
    DialogTokens.Passage passage = admission.dialog();
    if (!envelope.hasToTag()) {
      passage =
          newDialog(
              admission,
              target,
              envelope.callId(),
              RouteSet.startsWithDialogToken(request.headers("Record-Route")));
    } else if (passage == null || !envelope.is("NOTIFY")) {
      // Only a NOTIFY can still set up a route set, by overtaking the 200 (RFC 6665 section 4.3).
      return;
    }
    String token = tokens.dialogs().issue(passage, envelope);
    Listener inward = admission.sender().source().listener();
    Listener outward = target.flow().listener();
    if (!inward.equals(outward)) {
      // Each side must find a route that it can reach (RFC 5658).
      request.prepend("Record-Route", inward.route(token, sips));
    }
    request.prepend("Record-Route", outward.route(token, sips));
  }

  private DialogTokens.Passage newDialog(
      Admission admission, Target target, String callId, boolean chained) {
    DialogTokens dialogs = tokens.dialogs();
    var caller =
        new DialogTokens.Hop(
            site.peers().flowTo(admission.sender()),
            admission.standing().answersChallenges(),
            !admission.sender().reply().equals(admission.sender().source()),
            chained,
            dialogs.accountMark(accountOf(admission), callId));
    var callee =
        new DialogTokens.Hop(
            target.flow(), false, false, false, dialogs.accountMark(target.account(), callId));
    return new DialogTokens.Passage(caller, callee, true);
  }

  private static String accountOf(Admission admission) {
    AuthenticatedUser user = admission.user();
    return user == null ? "" : user.username();
  }
}
