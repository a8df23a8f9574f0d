package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.message.RawMessage;
import dev.proxychain.proxy.message.RawRequest;
import dev.proxychain.proxy.message.RawResponse;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.SipThread;
import java.util.function.Consumer;

/** Handles the messages of one SIP thread, and keeps nothing of those that it has forwarded. */
public final class EdgeEngine implements Consumer<Packet> {
  private final Requests<RawRequest> requests;
  private final Responses<RawResponse> responses;
  private final Unreadable unreadable;

  public EdgeEngine(EngineParts parts, SipThread thread) {
    var replies = new Replies(parts);
    this.requests =
        new Requests<>(parts, thread, replies, new StatelessForwarding<RawRequest>(parts, replies));
    this.responses = new Responses<>(parts, response -> false);
    this.unreadable = new Unreadable(parts.metrics());
  }

  @Override
  public void accept(Packet packet) {
    try {
      RawMessage message = RawMessage.read(packet.bytes());
      if (message instanceof RawRequest request) {
        requests.receive(request, request.problem(), packet);
      } else if (message.problem() == null && !packet.oversized()) {
        responses.receive((RawResponse) message, packet);
      } else {
        unreadable.drop(packet, "a malformed response");
      }
    } catch (MalformedException e) {
      unreadable.drop(packet, e.problem());
    }
  }
}
