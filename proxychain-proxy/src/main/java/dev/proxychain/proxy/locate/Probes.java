package dev.proxychain.proxy.locate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.Transports;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends OPTIONS to every address of the upstreams, as long as there is a choice among them. Any
 * answer but 503 shows that one is up. Thread-safe.
 */
public final class Probes {
  private static final Logger log = LoggerFactory.getLogger(Probes.class);
  private static final int MISSES_UNTIL_DOWN = 2;

  private record Probe(Peer peer, Flow flow, long round) {}

  private final List<Peer> upstreams;
  private final Transports transports;
  private final Map<String, Probe> unanswered = new HashMap<>();
  private long round;

  public Probes(List<Peer> upstreams, Transports transports) {
    this.upstreams = upstreams;
    this.transports = transports;
  }

  /** Judges the earlier probes, and sends the next ones. */
  public synchronized void nextRound() {
    round++;
    for (Iterator<Probe> probes = unanswered.values().iterator(); probes.hasNext(); ) {
      Probe probe = probes.next();
      if (round - probe.round >= MISSES_UNTIL_DOWN) {
        probes.remove();
        mark(probe, false);
      }
    }
    if (upstreams.stream().mapToInt(peer -> peer.flows().size()).sum() > 1) {
      upstreams.forEach(peer -> peer.flows().forEach(flow -> send(new Probe(peer, flow, round))));
    }
  }

  /** Returns whether this response was to a probe. */
  public synchronized boolean onResponse(String callId, int status) {
    Probe probe = unanswered.get(callId);
    if (probe != null && status >= 200) {
      unanswered.values().removeIf(other -> other.flow.equals(probe.flow));
      mark(probe, status != 503);
    }
    return probe != null;
  }

  private void send(Probe probe) {
    String id = UUID.randomUUID().toString();
    Listener listener = probe.flow.listener();
    Endpoint peer = probe.peer.endpoint();
    String uri = "sip:" + peer.host() + ":" + peer.port();
    String options =
        String.join(
            "\r\n",
            "OPTIONS " + uri + " SIP/2.0",
            "Via: " + listener.via("z9hG4bK" + id),
            "Max-Forwards: 70",
            "From: <sip:probe@" + listener.host() + ">;tag=probe",
            "To: <" + uri + ">",
            "Call-ID: " + id,
            "CSeq: 1 OPTIONS",
            "Content-Length: 0\r\n\r\n");
    unanswered.put(id, probe);
    transports.send(probe.flow, options.getBytes(UTF_8), () -> mark(probe, false));
  }

  private static void mark(Probe probe, boolean up) {
    if (!probe.peer.markUp(probe.flow, up)) {
      return;
    }
    if (up) {
      log.info("The upstream at {} answers again", probe.flow);
    } else {
      log.warn("The upstream at {} does not answer", probe.flow);
    }
  }
}
