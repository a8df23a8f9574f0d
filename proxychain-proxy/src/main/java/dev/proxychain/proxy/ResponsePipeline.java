package dev.proxychain.proxy;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.NameAddress;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.proxy.forward.Assertions;
import dev.proxychain.proxy.forward.Byes;
import dev.proxychain.proxy.forward.Forwarder;
import dev.proxychain.proxy.forward.StirReasons;
import dev.proxychain.proxy.locate.Owner;
import dev.proxychain.proxy.locate.Peers;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipResponse;
import dev.proxychain.proxy.message.Via;
import dev.proxychain.proxy.token.PathTokens;
import dev.proxychain.proxy.transaction.ClientTransaction;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Packet;
import dev.proxychain.proxy.transport.Sender;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The path of a response through one worker. It goes back only the way that its request came. */
final class ResponsePipeline {
  private static final Logger log = LoggerFactory.getLogger(ResponsePipeline.class);

  private final Engine engine;
  private final Forwarder forwarder;
  private final Counter strays;

  ResponsePipeline(Engine engine, Forwarder forwarder, MeterRegistry metrics) {
    this.engine = engine;
    this.forwarder = forwarder;
    this.strays = metrics.counter("proxychain.proxy.dropped", "cause", "stray_response");
  }

  void receive(SipResponse response, Packet packet) {
    int status = response.status();
    if (relay(response, packet)) {
      engine.probes.onAnswer(packet.source(), status);
    } else if (!engine.probes.onResponse(response.callId(), status)) {
      strays.increment();
    }
  }

  /** Returns whether it answers a request that we forwarded, or one of ours. */
  private boolean relay(SipResponse response, Packet packet) {
    Via via = response.via();
    // Only the answer to our own CANCEL or BYE has no Via but ours.
    boolean passesOn = response.hasSecondVia();
    boolean toOurBye = !passesOn && Byes.isAnsweredBy(response);
    if (response.status() < 100
        || response.status() > 699
        || !(passesOn || toOurBye || response.sequenceMethod().equals("CANCEL"))
        || !engine.config.listeners().hasSentBy(via.host(), via.port())) {
      return false;
    }
    StirReasons.addTo(response);
    ClientTransaction transaction = forwarder.transactionOf(response);
    // A transaction has matched the whole branch, which leaves its MAC nothing to prove.
    if (transaction != null
        && (toOurBye || !needsScreening(response))
        && transaction.receive(response)) {
      return true;
    }
    Flow back = engine.tokens.branches().wayBack(response);
    if (back == null || (transaction == null && !forwarder.relaysWithoutTransaction(response))) {
      return false;
    }
    if (needsScreening(response)) {
      screen(response, engine.transports.responder(packet), back);
      if (transaction != null && transaction.receive(response)) {
        return true;
      }
    }
    if (passesOn) {
      response.removeTopVia();
      engine.transports.send(back, response.encode());
    }
    return true;
  }

  private static boolean needsScreening(SipResponse response) {
    return Assertions.areIn(response) || response.sequenceMethod().equals("REGISTER");
  }

  /** Applies the rules for assertions, and notes a registration that an upstream has accepted. */
  private void screen(SipResponse response, Sender responder, Flow back) {
    Peers peers = engine.config.peers();
    boolean trusted = responder.source().isLoopback() || peers.isTrusted(responder);
    boolean mayAssert = trusted || peers.members().of(responder) != null;
    if (!mayAssert || (Assertions.isPrivate(response) && !peers.isTrusted(back))) {
      Assertions.removeFrom(response);
    }
    if (trusted && response.status() / 100 == 2 && response.sequenceMethod().equals("REGISTER")) {
      try {
        Owner owner = ownerInPath(response, back);
        long seconds = engine.registrar.registeredUpstream(back, owner, response);
        engine.reports.registrations.onUpstreamAnswer(response, back, owner.account(), seconds);
      } catch (MalformedException e) {
        log.warn("No keep-alives go to {}. The upstream's 200 is bad: {}", back, e.problem());
      }
    }
  }

  /** A registrar repeats the Path in its 200 (RFC 3327 section 5.3), and ours names the owner. */
  private Owner ownerInPath(SipResponse ok, Flow back) throws MalformedException {
    for (NameAddress hop : NameAddress.parseAll(ok.headers(HeaderName.PATH))) {
      PathTokens.Phone phone = engine.tokens.paths().open(SipUri.parse(hop.uri()).user());
      if (phone != null && phone.flow().equals(back)) {
        return phone.owner();
      }
    }
    return Owner.NOBODY;
  }
}
