package dev.proxychain.proxy.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.table.FairShare;
import dev.proxychain.proxy.locate.LocationService;
import dev.proxychain.proxy.locate.NextHops;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.token.PathTokens;
import dev.proxychain.proxy.token.Tokens;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.IpAddresses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Determines where a request goes, as far as its trust level allows (RFC 3261 section 16.5). */
final class TargetSelector {
  private static final RoutingDecision NOT_FOUND = new RoutingDecision.Reply(404, "Not Found");

  private static final RoutingDecision SIPS_NOT_ALLOWED =
      new RoutingDecision.Reply(
          480,
          "SIPS Not Allowed",
          List.of(new Header("Warning", "380 proxy \"SIPS Not Allowed\"")));

  private final ProxyConfig config;
  private final Tokens tokens;
  private final Owners owners;
  private final LocationService locations;
  private final NextHops nextHops = new NextHops();

  TargetSelector(ProxyConfig config, Tokens tokens, Owners owners, LocationService locations) {
    this.owners = owners;
    this.config = config;
    this.tokens = tokens;
    this.locations = locations;
  }

  RoutingDecision select(RequestContext context, Access access, @Nullable AuthenticatedUser user)
      throws MalformedException {
    return new Selection(context, access, user).decide();
  }

  /** Returns the phones that are registered for the Request-URI. */
  List<Target> phones(RequestContext context) {
    return locations.find(context.target());
  }

  private final class Selection {
    private final RequestContext context;
    private final Access access;
    private final @Nullable AuthenticatedUser user;

    Selection(RequestContext context, Access access, @Nullable AuthenticatedUser user) {
      this.context = context;
      this.access = access;
      this.user = user;
    }

    RoutingDecision decide() throws MalformedException {
      DialogRoute dialog = access.dialog();
      if (dialog != null) {
        return admit(List.of(dialog.target()), false);
      }
      if (context.request().is("REGISTER")) {
        List<Peer> upstreams = config.peers().upstreams();
        return upstreams.isEmpty()
            ? new RoutingDecision.Register(Owner.of(user), context.trusted())
            : toPeers(upstreams);
      }
      return context.trusted() && context.routes().hasPathToken()
          ? downPath()
          : toPhones(devices(), true, this::byOperatorsRoutes);
    }

    /**
     * An attended transfer calls one device by its Contact. Anybody can register any Contact, so
     * that never overrides a route for the domain, and overrides * only for a transfer.
     */
    private List<Target> devices() {
      SipUri target = context.target();
      boolean ours = config.realm().hasHost(target.host());
      boolean mayBeContact =
          access.level() != TrustLevel.INBOUND
              && !config.isSelf(target)
              && config.peers().upstreams().isEmpty()
              && config.peers().routeFor(target.host(), ours || isTransferToAnAddress()) == null;
      Target device = mayBeContact ? locations.withContact(context.routes().requestUri()) : null;
      // On our own host it could also be somebody else's address.
      List<Target> phones = phones(context);
      boolean isOneOfThem =
          device != null && phones.stream().anyMatch(phone -> phone.owner().equals(device.owner()));
      return device != null
              && (isOneOfThem || (phones.isEmpty() && (!ours || isTransferToAnAddress())))
          ? List.of(device)
          : phones;
    }

    private boolean isTransferToAnAddress() {
      String host = context.target().host();
      return !context.request().headers("Replaces").isEmpty()
          && (host.endsWith(".invalid") || IpAddresses.literal(host) != null);
    }

    private RoutingDecision downPath() throws MalformedException {
      RouteSet routes = context.routes();
      PathTokens.Phone phone = tokens.paths().open(routes.token());
      if (phone == null) {
        return RoutingDecision.Reply.INVALID_TOKEN;
      }
      var target =
          new Target(phone.flow(), routes.requestUri(), routes.next().values(), phone.owner());
      return toPhones(List.of(target), false, () -> RoutingDecision.Reply.FLOW_FAILED);
    }

    /** Leaves out each phone whose owner no longer has the account. */
    private RoutingDecision toPhones(
        List<Target> phones, boolean forks, Supplier<RoutingDecision> ifNone) {
      if (phones.isEmpty()) {
        return ifNone.get();
      }
      CompletableFuture<List<Target>> current = completedFuture(new ArrayList<>(phones.size()));
      for (Target phone : phones) {
        current =
            current.thenCombine(
                owners.check(phone.owner()),
                (kept, status) -> {
                  if (status == Owners.Status.CURRENT) {
                    kept.add(phone);
                  }
                  return kept;
                });
      }
      return Continuation.after(
          current, false, kept -> kept.isEmpty() ? ifNone.get() : admit(kept, forks));
    }

    /** What the sender put in Route counts for nothing here. */
    private RoutingDecision byOperatorsRoutes() {

      String host = context.target().host();
      boolean ours = config.realm().hasHost(host);
      List<Peer> staticRoute = config.peers().routeFor(host, ours);
      List<Peer> upstreams = config.peers().upstreams();
      if (access.level() == TrustLevel.INBOUND) {
        return NOT_FOUND;
      } else if (staticRoute != null) {
        return access.level().mayUseStaticRoutes()
            ? toPeers(staticRoute)
            : new RoutingDecision.Reply(403, "Relaying Not Allowed");
      } else if (!upstreams.isEmpty() && !config.peers().isUpstream(context.sender())) {
        return toPeers(upstreams);
      }
      return ours && upstreams.isEmpty()
          ? RoutingDecision.Reply.TEMPORARILY_UNAVAILABLE
          : NOT_FOUND;
    }

    private RoutingDecision toPeers(List<Peer> peers) {
      List<Target> targets = new ArrayList<>(peers.size());
      for (Flow flow : nextHops.inOrder(peers, context.request())) {
        targets.add(new Target(flow, context.routes().requestUri(), List.of(), Owner.NOBODY));
      }
      return targets.isEmpty()
          ? RoutingDecision.Reply.unavailable(Duration.ofSeconds(5))
          : admit(targets, false);
    }

    private RoutingDecision admit(List<Target> targets, boolean forks) {
      DialogRoute dialog = access.dialog();
      List<Target> allowed = dialog == null ? forScheme(targets) : targets;
      if (allowed.isEmpty()) {
        return SIPS_NOT_ALLOWED;
      }
      if (forks && allowed.size() > context.maxBreadth()) {
        return new RoutingDecision.Reply(440, "Max-Breadth Exceeded");
      }
      return new Admission(
          access.level(),
          user,
          context.sender(),
          context.trusted(),
          allowed,
          forks,
          dialog == null ? null : dialog.hops(),
          context.loopMark(tokens.branches()),
          party(allowed.get(0)));
    }

    private List<Target> forScheme(List<Target> targets) {
      List<Target> allowed = new ArrayList<>(targets.size());
      for (Target target : targets) {
        Target fitting = target.forScheme(context.target().scheme().equals("sips"));
        if (fitting != null) {
          allowed.add(fitting);
        }
      }
      return allowed;
    }

    /** A trusted peer speaks for many, so what it sends counts for whoever gets it. */
    private int party(Target first) {
      if (access.spiral() != null) {
        return access.spiral().party();
      } else if (user != null) {
        return FairShare.partyOf(user.username());
      } else if (!context.trusted()) {
        return context.sender().source().party();
      }
      String callee = first.owner().account();
      return callee.isEmpty() ? first.flow().party() : FairShare.partyOf(callee);
    }
  }
}
