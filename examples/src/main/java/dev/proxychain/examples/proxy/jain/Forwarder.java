package dev.proxychain.examples.proxy.jain;

import dev.proxychain.examples.proxy.transport.Transports;
import dev.proxychain.internal.relay.Admission;
import dev.proxychain.internal.relay.Flow;
import dev.proxychain.internal.relay.Ruling;
import dev.proxychain.internal.relay.Target;
import dev.proxychain.internal.sip.MalformedException;
import gov.nist.javax.sip.message.SIPRequest;
import java.time.Duration;

/** Sends admitted requests on, with or without a transaction. */
final class Forwarder {
  // Long enough for nearly any call. After that its connections need traffic to stay open.
  private static final Duration CALL_LENGTH = Duration.ofHours(4);

  private final Relay relay;
  private final Transports transports;
  private final boolean stateful;

  Forwarder(Relay relay, Transports transports, boolean stateful) {
    this.relay = relay;
    this.transports = transports;
    this.stateful = stateful;
  }

  /** Forwards a request that has been cleaned and filtered. */
  void forward(ProxiedRequest request, Admission admission, TransactionKey key)
      throws MalformedException {
    Flow back = admission.sender().reply();
    if (request.method().equals("INVITE")) {
      transports.keepOpen(back, CALL_LENGTH);
      admission.targets().forEach(target -> transports.keepOpen(target.flow(), CALL_LENGTH));
    }
    if (!stateful) {
      withoutTransaction(request, admission, admission.targets().get(0));
    } else if (request.method().equals("ACK")) {
      // With no token it is not known which phone answered. The others ignore it.
      int receivers = admission.forks() ? admission.targets().size() : 1;
      for (Target target : admission.targets().subList(0, receivers)) {
        withoutTransaction(request.copy(), admission, target);
      }
    } else {
      ServerLeg server = relay.stack().openServer(key, request.message(), back);
      new ResponseContext(relay, server, request, admission).start();
    }
  }

  /** RFC 3261 section 16.11. */
  private void withoutTransaction(ProxiedRequest request, Admission admission, Target target)
      throws MalformedException {
    relay.rewriter().address(request, admission, target, 0);
    SIPRequest message = request.message();
    Runnable failed =
        () -> {
          if (!message.getMethod().equals("ACK")) {
            message.removeFirst("Via");
            Ruling.Reply reply = Wire.unreachable(admission, target, relay.peers());
            relay.wire().send(admission.sender().reply(), relay.wire().response(message, reply));
          }
        };
    relay.wire().send(target.flow(), message, failed);
  }
}
