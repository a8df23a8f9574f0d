package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.locate.Target;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.report.Refusals;
import dev.proxychain.proxy.routing.Admission;
import dev.proxychain.proxy.routing.RoutingDecision;
import dev.proxychain.proxy.routing.TrustLevel;
import dev.proxychain.proxy.transport.MessageSender;
import dev.proxychain.proxy.transport.Sender;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The proxy's own answers. They have no transaction: a retransmission gets its answer afresh.
 * Thread-safe.
 */
public final class Replies {
  private static final int STATUSES = 700;

  private final AtomicReferenceArray<@Nullable Counter> counters =
      new AtomicReferenceArray<>(STATUSES);
  private final ResponseTags tags = new ResponseTags(new SecureRandom());
  private final MessageSender transport;
  private final Peers peers;
  private final Refusals refusals;
  private final MeterRegistry metrics;

  public Replies(MessageSender transport, Peers peers, Refusals refusals, MeterRegistry metrics) {
    this.refusals = refusals;
    this.transport = transport;
    this.peers = peers;
    this.metrics = metrics;
  }

  /** Answers a request, unless it is an ACK. */
  public void send(SipRequest request, Sender sender, RoutingDecision.Reply reply) {
    if (!request.is("ACK")) {
      counter(reply.status()).increment();
      report(request, sender, reply);
      transport.send(sender.reply(), encode(request, reply));
    }
  }

  void report(SipRequest request, Sender sender, RoutingDecision.Reply reply) {
    if (reply.why() != null) {
      refusals.onRequest(request, sender.source(), reply);
    }
  }

  byte[] encode(SipRequest request, RoutingDecision.Reply reply) {
    return request.response(reply.status(), reply.reason(), reply.headers(), tags);
  }

  /** Returns whether an ACK bears the To tag of one of these answers. */
  public boolean isAcknowledgedBy(SipRequest ack) {
    return tags.isOwnAck(ack);
  }

  private Counter counter(int status) {
    Counter counter = counters.get(status);
    if (counter == null) {
      counter = metrics.counter("proxychain.proxy.replies", "status", Integer.toString(status));
      counters.set(status, counter);
    }
    return counter;
  }

  /** Returns what stands in for the response of a target that cannot be sent to. */
  RoutingDecision.Reply unreachable(Admission admission, Target target) {
    if (peers.at(target.flow()) != null) {
      return RoutingDecision.Reply.unavailable(Reason.NEXT_HOP_UNAVAILABLE, Duration.ofSeconds(5));
    }
    // RFC 5626 section 11.5: 430 lets a proxy try the phone's other flows. It is not for phones.
    return admission.trusted() && !admission.forks() && admission.level() != TrustLevel.IN_DIALOG
        ? RoutingDecision.Reply.FLOW_FAILED
        : RoutingDecision.Reply.TEMPORARILY_UNAVAILABLE;
  }
}
