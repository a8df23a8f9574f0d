package dev.proxychain.proxy.routing;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.proxy.locate.LocationService;
import dev.proxychain.proxy.locate.Member;
import dev.proxychain.proxy.locate.NextHops;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.locate.Trunks;
import dev.proxychain.proxy.token.DeviceRoute;
import dev.proxychain.proxy.token.PathTokens;
import dev.proxychain.proxy.token.Tokens;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Determines where a request goes, as far as its trust level allows (RFC 3261 section 16.5). */
final class TargetSelector {
  final ProxyConfig config;
  final Tokens tokens;
  final Owners owners;
  final LocationService locations;
  final RealmBorder border;
  final Trunks trunks;
  final NextHops nextHops = new NextHops();

  TargetSelector(
      ProxyConfig config,
      Tokens tokens,
      Owners owners,
      LocationService locations,
      RealmBorder border,
      Trunks trunks) {
    this.config = config;
    this.tokens = tokens;
    this.owners = owners;
    this.locations = locations;
    this.border = border;
    this.trunks = trunks;
  }

  RoutingDecision select(RequestContext context, Access access, @Nullable AuthenticatedUser user)
      throws MalformedException {
    var admitter = new Admitter(this, context, access, user);
    if (access.dialog() != null) {
      return admitter.admit(List.of(access.dialog().target()), false);
    }
    Owner owner = Owner.of(user);
    Realm origin = user != null ? config.realms().of(owner.account()) : border.originOf(context);
    if (context.request().is("REGISTER")) {
      List<Peer> upstreams = config.peers().upstreamsOf(origin);
      List<String> aliases =
          user == null ? List.of() : Internals.get().accountOf(user).profile().aliases();
      return upstreams.isEmpty()
          ? new RoutingDecision.Register(owner, context.trusted(), aliases)
          : admitter.toPeers(upstreams);
    }
    if (context.routes().hasDeviceRoute()) {
      return toDevice(context, admitter);
    }
    return context.trusted() && context.routes().hasPathToken()
        ? downPath(context, origin, admitter)
        : new Destination(this, context, origin).route(access, admitter);
  }

  /** Returns whether the Request-URI is a number of ours, or an address with a registered phone. */
  boolean reachesSomebody(RequestContext context) throws MalformedException {
    return new Destination(this, context, border.originOf(context)).isSomebody();
  }

  /** The other proxy has applied the realms' borders, and chosen the Request-URI. */
  private RoutingDecision toDevice(RequestContext context, Admitter admitter) {
    DeviceRoute route = DeviceRoute.parse(context.routes().token());
    Member asker = config.peers().members().of(context.sender());
    if (route == null || asker == null) {
      return RoutingDecision.Reply.INVALID_TOKEN;
    }
    Target device = locations.device(route.address(), route.device());
    if (device == null) {
      return RoutingDecision.Reply.TEMPORARILY_UNAVAILABLE;
    }
    // Whoever forks turns a 430 into a 480, and a stateless proxy cannot.
    return admitter.toPhones(
        List.of(device.withRequestUri(context.routes().requestUri())),
        !asker.stateful(),
        () -> RoutingDecision.Reply.TEMPORARILY_UNAVAILABLE);
  }

  private RoutingDecision downPath(RequestContext context, Realm origin, Admitter admitter)
      throws MalformedException {
    RouteSet routes = context.routes();
    PathTokens.Phone phone = tokens.paths().open(routes.token());
    if (phone == null
        || !border.mayReach(context, origin, config.realms().of(phone.owner().account()))) {
      return RoutingDecision.Reply.INVALID_TOKEN;
    }
    var target =
        new Target(phone.flow(), routes.requestUri(), routes.next().values(), phone.owner());
    return admitter.toPhones(List.of(target), false, () -> RoutingDecision.Reply.FLOW_FAILED);
  }
}
