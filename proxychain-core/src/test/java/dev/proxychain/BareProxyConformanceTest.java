package dev.proxychain;

import dev.proxychain.internal.sip.ResponseTags;
import dev.proxychain.testing.TextRequest;
import dev.proxychain.testing.conformance.ServerConformance;
import dev.proxychain.testing.conformance.UdpPeer;
import dev.proxychain.testing.conformance.WireMessage;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;

/** Runs the conformance cases with no SIP stack, so that a failure is core's or the case's. */
class BareProxyConformanceTest extends ServerConformance {
  private final UdpPeer socket = new UdpPeer();
  private final ResponseTags tags = new ResponseTags(new SecureRandom());
  private Authenticator authenticator;
  private InetSocketAddress nextHop;
  private InetSocketAddress phone;

  @Override
  protected InetSocketAddress start(Authenticator authenticator, InetSocketAddress nextHop) {
    this.authenticator = authenticator;
    this.nextHop = nextHop;
    socket.onMessage(this::relay);
    return socket.address();
  }

  @Override
  protected void stop() {
    socket.close();
  }

  private void relay(WireMessage message) {
    if (message.status() != 0) {
      socket.send(message.text(), phone);
      return;
    }
    phone = message.source();
    TextRequest request = message.asRequest();
    if (authenticator.covers(request.method())) {
      Arrival arrival = Arrival.from(phone).asDatagram(() -> ByteBuffer.wrap(request.bytes()));
      var unused =
          authenticator
              .authenticate(request, arrival, Runnable::run)
              .thenAccept(verdict -> act(message, verdict));
    } else if (!tags.isOwnAck(request)) {
      socket.send(message.text(), nextHop);
    }
  }

  private void act(WireMessage message, Verdict verdict) {
    if (verdict instanceof Verdict.Rejection rejection) {
      socket.send(response(message, rejection), message.source());
      return;
    }
    int end = message.text().indexOf("\r\n\r\n");
    List<String> lines =
        message.text().substring(0, end).replaceAll("\r\n[ \t]+", " ").lines().toList();
    List<String> kept =
        lines.stream()
            .filter(l -> !authenticator.isOwnCredentials(l.substring(l.indexOf(':') + 1).trim()))
            .toList();
    socket.send(String.join("\r\n", kept) + message.text().substring(end), nextHop);
  }

  private String response(WireMessage request, Verdict.Rejection rejection) {
    List<String> lines = new ArrayList<>();
    lines.add("SIP/2.0 " + rejection.status() + " " + rejection.reason());
    for (String name : List.of("Via", "From", "Call-ID", "CSeq")) {
      lines.add(name + ": " + request.header(name));
    }
    lines.add("To: " + request.header("To") + ";tag=" + tags.tagFor(request.asRequest()));
    rejection.headers().forEach(header -> lines.add(header.name() + ": " + header.value()));
    return String.join("\r\n", lines) + "\r\n\r\n";
  }
}
