package dev.proxychain.benchmarks.testbed.load;

import dev.proxychain.proxy.transport.Endpoint;
import io.netty.channel.Channel;
import java.util.HashMap;
import java.util.Map;

/** One address at the far end, which rings and answers every call at once. */
final class Callee {
  static final String NUMBER = "+15559990000";

  private static final int MAX_UNACKNOWLEDGED = 200_000;

  private final Sockets sockets;
  private final Link link;
  private final Channel listener;
  private final String contact;
  private final Map<String, Resender> unacknowledged = new HashMap<>();
  // A call whose BYE never comes only keeps its connection open.
  private int callsUp;

  Callee(Sockets sockets, Link link) {
    this.sockets = sockets;
    this.link = link;
    this.listener = sockets.listen(link, this::onMessage);
    this.contact =
        "Contact: <sip:%s@%s%s>\r\n"
            .formatted(
                NUMBER, Sockets.localAddress(listener), Sockets.uriParameter(link.transport()));
  }

  Endpoint endpoint() {
    return Endpoint.parse(link.transport().token() + "://" + Sockets.localAddress(listener));
  }

  private void onMessage(Peer proxy, Message message) {
    if (message.isRequest("INVITE")) {
      answer(proxy, message);
      return;
    }
    // A BYE also ends the repeats: proxies with several workers let it overtake the ACK.
    Resender answer = unacknowledged.remove(message.value("Call-ID"));
    if (answer != null) {
      answer.stop();
    }
    if (message.status() == 0 && !message.isRequest("ACK")) {
      String echo = message.lines("Via", "From", "To", "Call-ID", "CSeq");
      proxy.send("SIP/2.0 200 OK\r\n" + echo + Sdp.NO_BODY);
    }
    if (message.isRequest("BYE") && link.isPerCall() && --callsUp <= 0) {
      callsUp = 0;
      proxy.close();
    }
  }

  private void answer(Peer proxy, Message invite) {
    String id = invite.value("Call-ID");
    if (unacknowledged.containsKey(id) || unacknowledged.size() >= MAX_UNACKNOWLEDGED) {
      return;
    }
    callsUp++;
    Tally tally = sockets.tally();
    tally.signed += invite.value("Identity").isEmpty() ? 0 : 1;
    tally.leakedCredentials += invite.value("Proxy-Authorization").isEmpty() ? 0 : 1;
    String dialog =
        invite.lines("Via", "Record-Route", "From", "Call-ID", "CSeq")
            + ("To: " + invite.value("To") + ";tag=callee\r\n")
            + contact;
    proxy.send("SIP/2.0 180 Ringing\r\n" + dialog + Sdp.NO_BODY);
    String ok = "SIP/2.0 200 OK\r\n" + dialog + Sdp.BODY;
    Runnable giveUp = () -> unacknowledged.remove(id);
    unacknowledged.put(id, new Resender(sockets, proxy, ok, Resender.Kind.ANSWER, giveUp).start());
  }

  /** Stops repeating the answers to calls that the callers have given up. */
  void abandon() {
    unacknowledged.values().forEach(Resender::stop);
    unacknowledged.clear();
    callsUp = 0;
  }
}
