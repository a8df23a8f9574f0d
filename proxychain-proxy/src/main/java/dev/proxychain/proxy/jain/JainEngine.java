package dev.proxychain.proxy.jain;

import dev.proxychain.internal.table.Weighed;
import dev.proxychain.proxy.forward.EngineParts;
import dev.proxychain.proxy.forward.Forwarding;
import dev.proxychain.proxy.forward.Replies;
import dev.proxychain.proxy.forward.Requests;
import dev.proxychain.proxy.forward.Responses;
import dev.proxychain.proxy.forward.StatelessForwarding;
import dev.proxychain.proxy.forward.Unreadable;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.Worker;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.util.function.Consumer;

/** Reads each message that arrives, and hands it to the request or the response path. */
public final class JainEngine implements Consumer<Packet> {
  private final TransactionStack stack;
  private final Requests<ProxiedRequest> requests;
  private final Responses<ProxiedResponse> responses;
  private final Unreadable unreadable;

  /** Creates an engine that forwards with transactions if it is {@code stateful}. */
  public JainEngine(EngineParts parts, Worker thread, boolean stateful, Timers timers) {
    var wire = new Wire(parts.transports(), thread, parts.tags());
    this.stack = new TransactionStack(thread, wire);
    var relay =
        new Relay(
            stack,
            wire,
            thread,
            parts.policy().rewriter(),
            parts.filter(),
            parts.site().peers(),
            timers);
    var replies = new Replies(parts);
    Forwarding<ProxiedRequest> forwarding =
        stateful
            ? new StatefulForwarding(parts, relay, replies)
            : new StatelessForwarding<>(parts, replies);
    this.requests = new Requests<>(parts, thread, replies, forwarding);
    this.responses = new Responses<>(parts, this::isTakenByTransaction);
    this.unreadable = new Unreadable(parts.metrics());
    parts.metrics().gauge("proxychain.proxy.transactions", stack, TransactionStack::serverCount);
    parts.metrics().gauge("proxychain.proxy.branches", stack, TransactionStack::clientCount);
  }

  @Override
  public void accept(Packet packet) {
    try {
      MessageReader.Read read = MessageReader.read(packet.bytes());
      if (read.message().getTopmostVia() == null) {
        unreadable.drop(packet, "Missing Via header");
      } else if (read.message() instanceof SIPRequest request) {
        var proxied = new ProxiedRequest(request, Weighed.whenParsed(packet.bytes()));
        requests.receive(proxied, read.problem(), packet);
      } else if (read.problem() == null && !packet.oversized()) {
        responses.receive(
            new ProxiedResponse((SIPResponse) read.message(), packet.bytes()), packet);
      } else {
        unreadable.drop(packet, "a malformed response");
      }
    } catch (RuntimeException e) {
      // Anyone can send what JAIN-SIP trips over, and its messages quote the text.
      unreadable.drop(packet, e.getClass().getName());
    }
  }

  private boolean isTakenByTransaction(ProxiedResponse response) {
    ClientLeg leg = stack.client(response.message());
    if (leg != null) {
      leg.receive(response);
    }
    return leg != null;
  }
}
