package dev.proxychain.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.Dialogs;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.net.InetSocketAddress;

/** A dialog between two raw peers, through a proxy. The callee accepts whatever follows. */
final class Call {
  private final UdpPeer callee;
  private final TextRequest invite;
  private final WireMessage received;
  private final WireMessage response;
  private long sequence;

  /** Sends an INVITE that the proxy will admit, and has the callee give this response. */
  Call(
      UdpPeer phone,
      InetSocketAddress proxy,
      UdpPeer callee,
      TextRequest invite,
      int status,
      String... headers) {
    this.callee = callee;
    this.invite = invite;
    this.sequence = Dialogs.sequenceOf(invite);
    phone.send(invite.text(), proxy);
    received = callee.take(message -> message.isCopyOf(invite));
    callee.respond(received, status, headers);
    response = phone.take(message -> message.status() == status && message.answers(invite));
    if (status == 200) {
      phone.send(Dialogs.fromCaller("ACK", sequence, invite, response).text(), proxy);
      callee.take(message -> message.isRequest("ACK") && isInCall(message));
    }
    callee.onMessage(
        message -> {
          if (message.status() == 0 && !message.isRequest("ACK") && !message.isCopyOf(invite)) {
            callee.respond(message, 200);
          }
        });
  }

  WireMessage inviteAtCallee() {
    return received;
  }

  /** Returns the caller's next request, with no credentials. It leaves a CSeq free for a retry. */
  TextRequest fromCaller(String method) {
    sequence += 10;
    return Dialogs.fromCaller(method, sequence, invite, response);
  }

  TextRequest byeWithoutRoute() {
    TextRequest bye = fromCaller("BYE");
    return bye.replace("Route: " + bye.headers("Route").get(0) + "\r\n", "");
  }

  TextRequest fromCallee(String method) {
    return Dialogs.fromCallee(method, ++sequence, received, callee);
  }

  void assertCalleeGot(int count, String method) {
    assertThat(callee.received(m -> m.isRequest(method) && isInCall(m) && !m.isCopyOf(invite)))
        .extracting(message -> message.header("CSeq"))
        .satisfies(sequences -> assertThat(sequences.stream().distinct()).hasSize(count));
  }

  private boolean isInCall(WireMessage message) {
    return message.header("Call-ID").equals(received.header("Call-ID"));
  }
}
