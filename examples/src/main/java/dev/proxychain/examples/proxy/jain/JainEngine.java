package dev.proxychain.examples.proxy.jain;

import dev.proxychain.examples.proxy.transport.Packet;
import dev.proxychain.internal.relay.Assertions;
import dev.proxychain.internal.relay.Flow;
import dev.proxychain.internal.relay.IpAddresses;
import dev.proxychain.internal.relay.Peers;
import dev.proxychain.internal.relay.Ruling;
import dev.proxychain.internal.relay.Sender;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.jainsip.internal.Messages;
import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.header.Via;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import io.micrometer.core.instrument.Counter;
import java.net.InetSocketAddress;
import java.text.ParseException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads each message that arrives, and hands it to the request or the response path. */
public final class JainEngine implements Consumer<Packet> {
  private static final Logger log = LoggerFactory.getLogger(JainEngine.class);
  private static final Ruling.Reply TOO_LARGE = new Ruling.Reply(513, "Message Too Large");

  private final EngineParts parts;
  private final Wire wire;
  private final TransactionStack stack;
  private final Requests requests;
  private final Counter unreadable;
  private final Counter strays;

  public JainEngine(EngineParts parts) {
    this.parts = parts;
    this.wire = new Wire(parts.transports());
    this.stack = new TransactionStack(parts.thread(), wire);
    var relay =
        new Relay(
            stack,
            wire,
            parts.thread(),
            parts.policy().rewriter(),
            parts.filter(),
            parts.site().peers(),
            parts.timers());
    this.requests = new Requests(parts, relay);
    this.unreadable = parts.metrics().counter("proxychain.proxy.dropped", "cause", "unreadable");
    this.strays = parts.metrics().counter("proxychain.proxy.dropped", "cause", "stray_response");
    parts.metrics().gauge("proxychain.proxy.transactions", stack, TransactionStack::serverCount);
    parts.metrics().gauge("proxychain.proxy.branches", stack, TransactionStack::clientCount);
  }

  @Override
  public void accept(Packet packet) {
    try {
      MessageReader.Read read = MessageReader.read(packet.bytes());
      if (read.message() instanceof SIPRequest request) {
        onRequest(request, read.problem(), packet);
      } else if (read.problem() == null && !packet.oversized()) {
        onResponse((SIPResponse) read.message(), packet);
      } else {
        unreadable.increment();
      }
    } catch (RuntimeException | ParseException e) {
      // Not a warning, since anyone can send what JAIN-SIP trips over. The text stays out of logs.
      unreadable.increment();
      log.debug("Dropped a message from {}: {}", packet.source(), e.getClass().getName());
    }
  }

  private void onRequest(SIPRequest request, @Nullable String problem, Packet packet)
      throws ParseException {
    Via via = request.getTopmostVia();
    if (via == null) {
      // Phones keep their NAT open with a few bytes of white space.
      unreadable.increment(packet.bytes().remaining() > 4 ? 1 : 0);
      return;
    }
    Sender sender = stamp(via, packet);
    if (packet.oversized()) {
      requests.reply(request, sender, TOO_LARGE);
    } else if (problem != null) {
      requests.reply(request, sender, new Ruling.Reply(400, problem));
    } else {
      if (via.hasParameter("alias")) {
        parts.transports().reuse(sender);
      }
      requests.receive(new ProxiedRequest(request), sender, packet);
    }
  }

  /** Records in the Via where the request came from (RFC 3261 section 18.2.1, RFC 3581). */
  private static Sender stamp(Via via, Packet packet) throws ParseException {
    boolean rport = via.hasParameter(Via.RPORT);
    Sender sender = Sender.of(packet.source(), packet.names(), via.getHost(), via.getPort(), rport);
    InetSocketAddress source = packet.source().remote();
    via.removeParameter(Via.RECEIVED);
    if (rport || !source.getAddress().equals(IpAddresses.literal(via.getHost()))) {
      via.setReceived(IpAddresses.asHost(source.getAddress()).replace("[", "").replace("]", ""));
    }
    if (rport) {
      via.setParameter(Via.RPORT, Integer.toString(source.getPort()));
    }
    return sender;
  }

  private void onResponse(SIPResponse response, Packet packet) {
    int status = response.getStatusCode();
    String callId = response.getCallId().getCallId();
    if (parts.probes().onResponse(callId, status)) {
      return;
    }
    Via via = response.getTopmostVia();
    String branch = Objects.requireNonNullElse(via.getBranch(), "");
    long sequence = response.getCSeq().getSeqNumber();
    Flow back = parts.policy().wayBack(via.getHost(), via.getPort(), branch, callId, sequence);
    if (back == null || status < 100 || status > 699) {
      strays.increment();
      return;
    }
    screen(response, parts.transports().responder(packet), back);
    ClientLeg leg = stack.client(response);
    // Only the answer to our own CANCEL has no Via but ours.
    if (response.getViaHeaders().size() == 1 && !isFor(response, "CANCEL")) {
      strays.increment();
    } else if (leg != null) {
      leg.receive(response);
    } else if (response.getViaHeaders().size() > 1) {
      response.removeFirst("Via");
      wire.send(back, response);
    }
  }

  /** Applies the rules for assertions, and notes a registration that an upstream has accepted. */
  private void screen(SIPResponse response, Sender responder, Flow back) {
    Peers peers = parts.site().peers();
    boolean trusted = responder.source().isLoopback() || peers.isTrusted(responder);
    if (!trusted || (Assertions.isPrivate(values(response, "Privacy")) && !peers.isTrusted(back))) {
      Assertions.HEADERS.forEach(response::removeHeader);
    }
    if (trusted && isFor(response, "REGISTER") && response.getStatusCode() / 100 == 2) {
      try {
        parts
            .registrar()
            .registeredUpstream(back, values(response, "Contact"), values(response, "Expires"));
      } catch (MalformedException e) {
        log.warn("No keep-alives go to {}. The upstream's 200 is bad: {}", back, e.problem());
      }
    }
  }

  private static boolean isFor(SIPResponse response, String method) {
    return response.getCSeq().getMethod().equals(method);
  }

  private static List<String> values(SIPResponse response, String name) {
    return Messages.headers(response, name).stream().map(SIPHeader::getHeaderValue).toList();
  }
}
