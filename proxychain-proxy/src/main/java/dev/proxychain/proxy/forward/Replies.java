package dev.proxychain.proxy.forward;

import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.HeldRequest;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.routing.TrustLevel;
import dev.proxychain.proxy.transport.Sender;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The proxy's own answers. They have no transaction: a retransmission gets its answer afresh. */
public final class Replies {
  private final Map<Integer, Counter> counters = new ConcurrentHashMap<>();
  private final EngineParts parts;

  public Replies(EngineParts parts) {
    this.parts = parts;
  }

  /** Answers a request, unless it is an ACK. Any thread may call this. */
  public void send(HeldRequest<?> request, Sender sender, RoutingDecision.Reply reply) {
    if (!"ACK".equals(request.method())) {
      counters.computeIfAbsent(reply.status(), this::counter).increment();
      parts.transports().send(sender.reply(), request.response(reply, parts.tags()));
    }
  }

  private Counter counter(int status) {
    return parts.metrics().counter("proxychain.proxy.replies", "status", Integer.toString(status));
  }

  /** Returns what stands in for the response of a target that cannot be sent to. */
  public static RoutingDecision.Reply unreachable(Admission admission, Target target, Peers peers) {
    if (peers.at(target.flow()) != null) {
      return RoutingDecision.Reply.unavailable(Duration.ofSeconds(5));
    }
    // RFC 5626 section 11.5: 430 lets a proxy try the phone's other flows. It is not for phones.
    return admission.trusted() && admission.standing() != TrustLevel.IN_DIALOG
        ? new RoutingDecision.Reply(430, "Flow Failed")
        : new RoutingDecision.Reply(480, "Temporarily Unavailable");
  }
}
