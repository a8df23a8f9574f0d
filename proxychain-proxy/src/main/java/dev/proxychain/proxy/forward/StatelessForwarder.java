package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.HeldRequest;
import dev.proxychain.proxy.routing.Admission;

/** Sends a request to its first target, and keeps nothing of it (RFC 3261 section 16.11). */
public final class StatelessForwarding<R extends HeldRequest<R>> implements Forwarding<R> {
  private final EngineParts parts;
  private final Replies replies;

  public StatelessForwarding(EngineParts parts, Replies replies) {
    this.parts = parts;
    this.replies = replies;
  }

  @Override
  public void forward(R request, Admission admission, TransactionKey key)
      throws MalformedException {
    forward(request, admission, admission.targets().get(0));
  }

  /** Forwards to this one of the admission's targets. */
  public void forward(R request, Admission admission, Target target) throws MalformedException {
    parts.policy().rewriter().address(request, admission, target, 0);
    Runnable failed =
        () -> {
          request.removeTopVia();
          replies.send(
              request,
              admission.sender(),
              Replies.unreachable(admission, target, parts.site().peers()));
        };
    parts.transports().send(target.flow(), request.encode(), failed);
  }
}
