package dev.proxychain.proxy.routing;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Header;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.table.FairShare;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.locate.Peer;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.transport.Flow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes one request's {@link Admission} from the phones or peers that were selected for it. */
final class Admitter {
  private static final RoutingDecision SIPS_NOT_ALLOWED =
      new RoutingDecision.Reply(
              480,
              "SIPS Not Allowed",
              List.of(new Header("Warning", "380 proxy \"SIPS Not Allowed\"")))
          .because(Reason.SIPS_NOT_POSSIBLE);

  private final TargetSelector selector;
  private final RequestContext context;
  private final Access access;
  private final @Nullable AuthenticatedUser user;
  private final boolean mayAssert;

  Admitter(
      TargetSelector selector,
      RequestContext context,
      Access access,
      @Nullable AuthenticatedUser user)
      throws MalformedException {
    this.selector = selector;
    this.context = context;
    this.access = access;
    this.user = user;
    this.mayAssert = access.proof() != null || selector.border.mayAssert(context);
  }

  /** Leaves out each phone whose owner no longer has the account. */
  RoutingDecision toPhones(List<Target> phones, boolean forks, Supplier<RoutingDecision> ifNone) {
    if (phones.isEmpty()) {
      return ifNone.get();
    }
    CompletableFuture<List<Target>> current = completedFuture(new ArrayList<>(phones.size()));
    for (Target phone : phones) {
      current =
          current.thenCombine(
              selector.owners.check(phone.owner()),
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

  RoutingDecision toPeers(List<Peer> peers) {
    return toPeers(peers, flow -> context.routes().requestUri());
  }

  RoutingDecision toPeers(List<Peer> peers, Function<Flow, String> requestUri) {
    List<Target> targets = new ArrayList<>(peers.size());
    for (Flow flow : selector.nextHops.inOrder(peers, context.request())) {
      targets.add(new Target(flow, requestUri.apply(flow), List.of(), Owner.NOBODY));
    }
    return targets.isEmpty()
        ? RoutingDecision.Reply.unavailable(Reason.NEXT_HOP_UNAVAILABLE, Duration.ofSeconds(5))
        : admit(targets, false);
  }

  RoutingDecision admit(List<Target> targets, boolean forks) {
    DialogRoute dialog = access.dialog();
    List<Target> allowed = dialog == null ? forScheme(targets) : targets;
    if (allowed.isEmpty()) {
      return SIPS_NOT_ALLOWED;
    }
    if (forks && allowed.size() > context.maxBreadth()) {
      return RoutingDecision.Reply.refusal(Reason.TOO_MANY_HOPS, 440, "Max-Breadth Exceeded");
    }
    return new Admission(
        access.level(),
        user,
        context.sender(),
        mayAssert,
        allowed,
        forks,
        dialog == null ? null : dialog.hops(),
        dialog == null ? List.of() : dialog.tokens(),
        context.loopMark(selector.tokens.branches()),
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
    } else if (access.proof() != null) {
      return FairShare.partyOf(context.sender().reply() + " " + access.proof().party());
    } else if (user != null) {
      return FairShare.partyOf(Owner.of(user).account());
    } else if (!context.trusted()) {
      return context.sender().source().party();
    }
    String callee = first.owner().account();
    return callee.isEmpty() ? first.flow().party() : FairShare.partyOf(callee);
  }
}
