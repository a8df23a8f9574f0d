package dev.proxychain.proxy.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Realm;
import dev.proxychain.internal.sip.SipUri;
import dev.proxychain.internal.support.TraceReport;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipMessage;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Packet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Picks out the messages of the accounts that are being traced: each request that names one, and
 * all that shares its Call-ID. It sees them inside TLS. Thread-safe.
 */
public final class Traces {
  private static final int MAX_ACCOUNTS = 16;

  // Oldest first. Guarded by this.
  private final Map<String, Trace> kept = new LinkedHashMap<>();
  private final Realms realms;
  private final Owners owners;
  private volatile List<Trace> running = List.of();

  public Traces(Realms realms, Owners owners) {
    this.realms = realms;
    this.owners = owners;
  }

  /** Returns false if too many are running. One that has ended makes room. */
  public synchronized boolean start(String accountId, int seconds) {
    long now = System.currentTimeMillis();
    kept.remove(accountId);
    if (kept.size() == MAX_ACCOUNTS) {
      Optional<Trace> ended =
          kept.values().stream().filter(trace -> !trace.isRunning(now)).findFirst();
      if (ended.isEmpty()) {
        return false;
      }
      kept.remove(ended.get().accountId);
    }
    kept.put(accountId, new Trace(accountId, now + SECONDS.toMillis(seconds)));
    listRunning();
    return true;
  }

  public synchronized void stop(String accountId) {
    Trace trace = kept.get(accountId);
    if (trace != null) {
      trace.stop(System.currentTimeMillis());
      listRunning();
    }
  }

  public synchronized TraceReport of(String accountId) {
    Trace trace = kept.get(accountId);
    return trace == null ? TraceReport.NONE : trace.report();
  }

  private synchronized void listRunning() {
    long now = System.currentTimeMillis();
    running = kept.values().stream().filter(trace -> trace.isRunning(now)).toList();
  }

  public void onReceived(Packet packet) {
    if (!running.isEmpty() && !packet.source().isLoopback()) {
      offer(packet.message(), true, packet.source());
    }
  }

  public void onSent(Flow flow, byte[] message) {
    if (!running.isEmpty() && !flow.isLoopback()) {
      try {
        offer(SipMessage.parse(message.clone()), false, flow);
      } catch (MalformedException e) {
        // A keep-alive or a STUN response, which is no SIP.
      }
    }
  }

  /** Takes a request that has turned out to be for this account, though it does not name it. */
  public void onRouted(SipRequest request, Flow source, String accountId) {
    for (Trace trace : running) {
      if (trace.accountId.equals(accountId) && !trace.follows(request.callId())) {
        trace.follow(request.callId());
        trace.add(request, true, source);
      }
    }
  }

  private void offer(SipMessage message, boolean received, Flow peer) {
    for (Trace trace : running) {
      if (!trace.isRunning(System.currentTimeMillis())) {
        listRunning();
      } else if (trace.follows(message.callId())) {
        trace.add(message, received, peer);
      } else if (received
          && message instanceof SipRequest request
          && names(request, trace.accountId)) {
        trace.follow(message.callId());
        trace.add(message, true, peer);
      }
    }
  }

  private boolean names(SipRequest request, String accountId) {
    Profile profile =
        Profile.withAliases(requireNonNullElse(owners.aliasesOf(accountId), List.of()));
    try {
      for (String uri : List.of(request.from().uri(), request.to().uri(), request.requestUri())) {
        if (realms.owns(accountId, profile, SipUri.parse(uri))) {
          return true;
        }
      }
    } catch (MalformedException e) {
      // Its credentials may still tell.
    }
    return Stream.of(HeaderName.AUTHORIZATION, HeaderName.PROXY_AUTHORIZATION)
        .flatMap(name -> request.headers(name).stream())
        .anyMatch(credentials -> areOf(credentials, accountId));
  }

  private boolean areOf(String credentials, String accountId) {
    try {
      AuthHeader header = AuthHeader.parse(credentials);
      Realm realm = realms.of(accountId);
      return realm.name().equals(header.optional("realm"))
          && realm.idOf(realm.accountOf(header.text("username"))).equals(accountId);
    } catch (MalformedException e) {
      return false;
    }
  }
}
