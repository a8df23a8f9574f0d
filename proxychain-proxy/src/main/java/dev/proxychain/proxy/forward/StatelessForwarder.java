package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.call.CallDecision;
import dev.proxychain.proxy.call.Calls;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.transaction.ClientTransaction;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.MessageSender;
import dev.proxychain.proxy.transport.Sender;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends a request to its first target, with no transaction (RFC 3261 section 16.11). */
public final class StatelessForwarder implements Forwarder {
  private static final int MAX_CHOICES = 1 << 16;

  /** Enough of a target to find it again, and nothing whose size a sender chooses. */
  private record Choice(Flow flow, int uriHash) {
    Choice(Target target) {
      this(target.flow(), target.requestUri().hashCode());
    }
  }

  // By transaction id, so that a CANCEL follows its INVITE although the first target has changed.
  private final RecentMap<Long, Choice> choices = new RecentMap<>(MAX_CHOICES);
  private final Rewriter rewriter;
  private final LargeRequests largeRequests;
  private final MessageSender transport;
  private final Replies replies;
  final Calls calls;

  public StatelessForwarder(
      Rewriter rewriter,
      MessageSender transport,
      Replies replies,
      LargeRequests largeRequests,
      Calls calls) {
    this.calls = calls;
    this.largeRequests = largeRequests;
    this.rewriter = rewriter;
    this.transport = transport;
    this.replies = replies;
  }

  @Override
  public RoutingDecision.@Nullable Reply forward(SipRequest request, Admission admission, long id)
      throws MalformedException {
    if (calls.count(request, admission, id) instanceof CallDecision.Refused refused) {
      return refused.reply();
    }
    forward(request, admission, choose(request, admission, id));
    return null;
  }

  private Target choose(SipRequest request, Admission admission, long id) {
    List<Target> targets = admission.targets();
    if ((admission.forks() || targets.size() > 1)
        && (request.is("INVITE") || request.followsInvite())) {
      Choice earlier = choices.get(id);
      for (Target target : targets) {
        for (Target way = target; way != null; way = way.nextFlow()) {
          if (earlier != null && earlier.equals(new Choice(way))) {
            return way;
          }
        }
      }
      if (request.is("INVITE")) {
        choices.put(id, new Choice(targets.get(0)));
      }
    }
    return targets.get(0);
  }

  void forward(SipRequest request, Admission admission, Target target) throws MalformedException {
    rewriter.address(request, admission, target, 0);
    Runnable failed =
        () -> {
          request.removeOwnVia();
          replies.send(request, admission.sender(), replies.unreachable(admission, target));
        };
    Flow carrier = largeRequests.carrierOf(request, target);
    Runnable backToUdp =
        () -> {
          largeRequests.onRefused(target);
          request.changeOwnVia("TCP", "UDP");
          transport.send(target.flow(), request.encode(), failed);
        };
    transport.send(carrier, request.encode(), carrier.equals(target.flow()) ? failed : backToUdp);
  }

  @Override
  public boolean absorb(SipRequest request, Sender sender, long id) {
    return false;
  }

  @Override
  public boolean isRepeat(SipRequest request, long id) {
    return request.is("INVITE") && calls.hasCounted(request, id);
  }

  @Override
  public boolean hasRoom(SipRequest request, Admission admission) {
    return true;
  }

  @Override
  public @Nullable ClientTransaction transactionOf(SipResponse response) {
    return null;
  }

  @Override
  public boolean relaysWithoutTransaction(SipResponse response) {
    return true;
  }
}
