package dev.proxychain.proxy.locate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.proxy.transport.Endpoint;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Listener;
import dev.proxychain.proxy.transport.MessageSender;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends OPTIONS to every address of the peers. Any answer but 503 shows that one is up. An address
 * that ignores them, and answers other requests, is judged by those. Thread-safe.
 */
public final class Probes {
  private static final Logger log = LoggerFactory.getLogger(Probes.class);
  private static final int MISSES_UNTIL_DOWN = 2;

  private record Probe(Flow flow, long round) {}

  private final Peers peers;
  private final MessageSender transport;
  private final Map<String, Probe> unanswered = new HashMap<>();
  private final Set<Flow> answerProbes = new HashSet<>();
  // Of the others, those that are down, and those that have answered a request since.
  private final Set<Flow> silent = ConcurrentHashMap.newKeySet();
  private final Set<Flow> ignoreProbes = ConcurrentHashMap.newKeySet();
  private long round;

  public Probes(Peers peers, MessageSender transport) {
    this.peers = peers;
    this.transport = transport;
  }

  /** Judges the earlier probes, and sends the next ones. */
  public void nextRound() {
    Map<Flow, Endpoint> addresses = new LinkedHashMap<>();
    for (Peer peer : peers.probed()) {
      peer.flows().forEach(flow -> addresses.putIfAbsent(flow, peer.endpoint()));
    }
    judge(addresses.keySet());
    addresses.forEach(this::send);
  }

  private synchronized void judge(Set<Flow> current) {
    round++;
    List.of(answerProbes, silent, ignoreProbes).forEach(flows -> flows.retainAll(current));
    for (Iterator<Probe> probes = unanswered.values().iterator(); probes.hasNext(); ) {
      Probe probe = probes.next();
      if (round - probe.round >= MISSES_UNTIL_DOWN) {
        probes.remove();
        if (!ignoreProbes.contains(probe.flow)) {
          markDown(probe.flow, "does not answer");
        }
      }
    }
  }

  /** Returns whether this response was to a probe. */
  public synchronized boolean onResponse(String callId, int status) {
    Probe probe = unanswered.get(callId);
    if (probe != null && status >= 200) {
      unanswered.values().removeIf(other -> other.flow.equals(probe.flow));
      answerProbes.add(probe.flow);
      silent.remove(probe.flow);
      ignoreProbes.remove(probe.flow);
      if (status == 503) {
        markDown(probe.flow, "answers 503");
      } else {
        markUp(probe.flow, "answers again");
      }
    }
    return probe != null;
  }

  /** Takes note of a response to a request that we forwarded. */
  public void onAnswer(Flow from, int status) {
    if (!silent.isEmpty() && status != 503 && silent.contains(from)) {
      synchronized (this) {
        if (silent.remove(from)) {
          ignoreProbes.add(from);
          markUp(from, "answers requests, though it has answered no OPTIONS");
        }
      }
    }
  }

  /** Takes note of a forwarded request that got no response at all. */
  public void onSilence(Flow to) {
    if (ignoreProbes.contains(to)) {
      markDown(to, "does not answer");
    }
  }

  private void send(Flow flow, Endpoint peer) {
    String id = UUID.randomUUID().toString();
    Listener listener = flow.listener();
    String port = peer.discovery() == Endpoint.Discovery.ADDRESS ? ":" + peer.port() : "";
    String uri = "sip:" + peer.host() + port;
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
    synchronized (this) {
      unanswered.put(id, new Probe(flow, round));
    }
    transport.send(flow, options.getBytes(UTF_8), () -> markDown(flow, "cannot be reached"));
  }

  private synchronized void markDown(Flow flow, String why) {
    ignoreProbes.remove(flow);
    if (!answerProbes.contains(flow)) {
      silent.add(flow);
    }
    if (mark(flow, false)) {
      log.warn("The {} at {} {}", roleOf(flow), flow, why);
    }
  }

  private void markUp(Flow flow, String why) {
    if (mark(flow, true)) {
      log.info("The {} at {} {}", roleOf(flow), flow, why);
    }
  }

  /** Returns whether that is news. Several names can lead to one address. */
  private boolean mark(Flow flow, boolean up) {
    boolean news = false;
    for (Peer peer : peers.probed()) {
      news |= peer.markUp(flow, up);
    }
    return news;
  }

  private String roleOf(Flow flow) {
    if (peers.members().at(flow) != null) {
      return "proxy";
    }
    return peers.upstreams().stream().anyMatch(peer -> peer.flows().contains(flow))
        ? "upstream"
        : "route target";
  }
}
