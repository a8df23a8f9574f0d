package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.Worker;
import java.util.function.Consumer;

/** Handles the messages of one SIP thread, and keeps nothing of those that it has forwarded. */
public final class EdgeEngine implements Consumer<Packet> {
  private final Requests<SipRequest> requests;
  private final Responses<SipResponse> responses;
  private final Unreadable unreadable;

  public EdgeEngine(EngineParts parts, Worker thread) {
    var replies = new Replies(parts);
    this.requests =
        new Requests<>(parts, thread, replies, new StatelessForwarding<SipRequest>(parts, replies));
    this.responses = new Responses<>(parts, response -> false);
    this.unreadable = new Unreadable(parts.metrics());
  }

  @Override
  public void accept(Packet packet) {
    try {
      SipMessage message = SipMessage.read(packet.bytes());
      if (message instanceof SipRequest request) {
        requests.receive(request, request.problem(), packet);
      } else if (message.problem() == null && !packet.oversized()) {
        responses.receive((SipResponse) message, packet);
      } else {
        unreadable.drop(packet, "a malformed response");
      }
    } catch (MalformedException e) {
      unreadable.drop(packet, e.problem());
    }
  }
}
