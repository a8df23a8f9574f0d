package dev.proxychain.proxy.forward;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.message.HeldResponse;
import dev.proxychain.proxy.message.TopVia;
import dev.proxychain.proxy.routing.Assertions;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.Sender;
import io.micrometer.core.instrument.Counter;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The path of a response: it goes back only the way that its request came, and is screened. */
public final class Responses<S extends HeldResponse> {
  private static final Logger log = LoggerFactory.getLogger(Responses.class);

  private final EngineParts parts;
  private final Predicate<S> takenByTransaction;
  private final Counter strays;

  /** Creates a path that offers each response to the transactions before it forwards it itself. */
  public Responses(EngineParts parts, Predicate<S> takenByTransaction) {
    this.parts = parts;
    this.takenByTransaction = takenByTransaction;
    this.strays = parts.metrics().counter("proxychain.proxy.dropped", "cause", "stray_response");
  }

  public void receive(S response, Packet packet) {
    TopVia via = response.topVia();
    String callId = response.callId();
    int status = response.status();
    Flow back =
        parts.policy().wayBack(via.host(), via.port(), via.branch(), callId, response.sequence());
    if (back == null && parts.probes().onResponse(callId, status)) {
      return;
    }
    // Only the answer to our own CANCEL has no Via but ours.
    boolean passesOn = response.hasSecondVia();
    if (back == null
        || status < 100
        || status > 699
        || !(passesOn || response.method().equals("CANCEL"))) {
      strays.increment();
      return;
    }
    screen(response, parts.transports().responder(packet), back);
    if (!takenByTransaction.test(response) && passesOn) {
      response.removeTopVia();
      parts.transports().send(back, response.encode());
    }
  }

  /** Applies the rules for assertions, and notes a registration that an upstream has accepted. */
  private void screen(S response, Sender responder, Flow back) {
    Peers peers = parts.site().peers();
    boolean trusted = responder.source().isLoopback() || peers.isTrusted(responder);
    if (!trusted || (Assertions.isPrivate(response.headers("Privacy")) && !peers.isTrusted(back))) {
      Assertions.HEADERS.forEach(response::remove);
    }
    if (trusted && response.status() / 100 == 2 && response.method().equals("REGISTER")) {
      try {
        parts
            .registrations()
            .registeredUpstream(back, response.headers("Contact"), response.headers("Expires"));
      } catch (MalformedException e) {
        log.warn("No keep-alives go to {}. The upstream's 200 is bad: {}", back, e.problem());
      }
    }
  }
}
