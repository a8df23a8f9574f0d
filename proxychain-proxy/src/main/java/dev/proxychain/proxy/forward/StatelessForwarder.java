package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.transaction.ClientTransaction;
import dev.proxychain.proxy.transport.MessageSender;
import dev.proxychain.proxy.transport.Sender;
import org.jspecify.annotations.Nullable;

/** Sends a request to its first target, and keeps nothing of it (RFC 3261 section 16.11). */
public final class StatelessForwarder implements Forwarder {
  private final Rewriter rewriter;
  private final MessageSender transport;
  private final Replies replies;

  public StatelessForwarder(Rewriter rewriter, MessageSender transport, Replies replies) {
    this.rewriter = rewriter;
    this.transport = transport;
    this.replies = replies;
  }

  @Override
  public void forward(SipRequest request, Admission admission, long id) throws MalformedException {
    forward(request, admission, admission.targets().get(0));
  }

  void forward(SipRequest request, Admission admission, Target target) throws MalformedException {
    rewriter.address(request, admission, target, 0);
    Runnable failed =
        () -> {
          request.removeOwnVia();
          replies.send(request, admission.sender(), replies.unreachable(admission, target));
        };
    transport.send(target.flow(), request.encode(), failed);
  }

  @Override
  public boolean absorb(SipRequest request, Sender sender, long id) {
    return false;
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
