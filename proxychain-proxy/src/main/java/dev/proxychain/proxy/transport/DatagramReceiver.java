package dev.proxychain.proxy.transport;

import dev.proxychain.proxy.message.SipMessage;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Set;

/** Takes a UDP listener's datagrams: SIP goes to a worker, and STUN is answered at once. */
final class DatagramReceiver {
  private static final int MAX_DATAGRAM_BYTES = 65_535;

  private final Listener listener;
  private final Workers workers;
  private final int maxMessageBytes;
  private final MessageSender sender;

  DatagramReceiver(Listener listener, Workers workers, int maxMessageBytes, MessageSender sender) {
    this.listener = listener;
    this.workers = workers;
    this.maxMessageBytes = maxMessageBytes;
    this.sender = sender;
  }

  /** One byte over the limit is enough to know that a message is too long. */
  ByteBuffer newBuffer() {
    return ByteBuffer.allocateDirect(Math.min(MAX_DATAGRAM_BYTES, maxMessageBytes + 1));
  }

  /**
   * Takes the buffer's bytes up to its limit.
   *
   * @param addressId the {@link Flow#connection} of its flow
   * @param keepsUp whether the calling thread has the time to handle it itself
   */
  void receive(ByteBuffer datagram, InetSocketAddress source, int addressId, boolean keepsUp) {
    var flow = new Flow(listener, source, addressId);
    byte[] stunResponse = Stun.responseTo(datagram, source);
    if (stunResponse != null) {
      sender.send(flow, stunResponse);
      return;
    }
    int length = datagram.limit();
    byte[] bytes = new byte[length + SipMessage.ROOM_FOR_EDITS];
    datagram.get(0, bytes, 0, length);
    Packet packet = workers.parse(bytes, length, flow, Set.of(), length > maxMessageBytes);
    if (packet != null) {
      workers.dispatch(packet, keepsUp, () -> {});
    }
  }
}
