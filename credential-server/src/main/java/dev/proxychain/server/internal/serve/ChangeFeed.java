package dev.proxychain.server.internal.serve;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.home.Home;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Streams the change log to one proxy: first what it missed, then each new change and lease.
 *
 * <p>One step runs at a time, on a pool, and the next starts only when the socket has taken the
 * last one's messages. So a slow proxy falls behind in the log instead of filling memory.
 */
final class ChangeFeed {
  private static final Logger log = LoggerFactory.getLogger(ChangeFeed.class);

  private final Peer peer;
  private final Services services;
  private final Home home;

  // Handed between the event loop and the one step under way.
  private long cursor;
  private long settledHead = Wire.NO_CURSOR;
  private List<Lease> offered = List.of();
  private boolean admitted;
  private boolean stepping;
  private volatile boolean ready;

  ChangeFeed(Peer peer, Services services, long cursor) {
    this.peer = peer;
    this.services = services;
    this.home = services.home();
    this.cursor = cursor;
  }

  boolean isReady() {
    return ready;
  }

  /** Starts a step if there is anything to send. Call this on the event loop. */
  void sendPending() {
    if (!stepping
        && peer.isOpen()
        && (settledHead != services.watcher().head() || leasesAreDue())) {
      stepping = true;
      services.feeds().execute(this::step);
    }
  }

  private boolean leasesAreDue() {
    long now = home.clock().instant().getEpochSecond();
    return offered.stream().anyMatch(lease -> lease.expiredAt(now))
        || home.leases().needsNext(offered, services.policy().leaseLifetime());
  }

  private void step() {
    boolean done = false;
    try {
      advance();
      done = true;
    } finally {
      if (!done) {
        peer.refuse(ToProxy.Reason.UNAVAILABLE, "The server cannot read its database.");
      }
    }
    peer.afterSending(
        () -> {
          stepping = false;
          sendPending();
        });
  }

  private void advance() {
    if (!admitted && !admit()) {
      return;
    }
    long head = services.watcher().head();
    // A catch-up must include what was committed since the watcher last looked.
    LogWatcher.Batch batch =
        ready ? services.watcher().readShared(cursor, head) : services.watcher().read(cursor);
    announce(batch);
    if (!peer.isOpen()) {
      return;
    }
    boolean atEnd = batch.changes().size() < Wire.MAX_BATCH;
    settledHead = atEnd ? head : Wire.NO_CURSOR;
    if ((ready || atEnd) && leasesAreDue() && peer.checkCertificate(home.clock())) {
      offered = home.leases().renewed(peer.name(), services.policy().leaseLifetime());
      peer.setLeases(offered);
      peer.send(new ToProxy.LeaseOffer(offered));
    }
    if (atEnd && !ready) {
      ready = true;
      peer.send(new ToProxy.Ready(cursor));
      log.info("The proxy {} is connected and current", peer.name());
    }
  }

  // Read the log's head before checking the proxy, so that a revocation in between is not missed.
  private boolean admit() {
    if (cursor == Wire.NO_CURSOR) {
      cursor = home.changes().head();
    }
    admitted = peer.checkStanding(home.proxies());
    return admitted;
  }

  private void announce(LogWatcher.Batch batch) {
    List<ToProxy.Change> accounts = new ArrayList<>();
    for (Change change : batch.changes()) {
      if (voidsEverything(change)) {
        if (!peer.checkStanding(home.proxies())) {
          return;
        }
        accounts.clear();
        peer.send(new ToProxy.RevokedAll(change.position()));
      } else if (change.kind() == Change.Kind.MANY_ADDED) {
        sendRevoked(accounts);
        peer.send(new ToProxy.ManyAdded(change.position()));
      } else if (change.kind() == Change.Kind.ACCOUNT) {
        boolean atHome = peer.name().equals(batch.homes().get(change.name()));
        accounts.add(new ToProxy.Change(change.name(), atHome));
      }
      cursor = change.position();
    }
    sendRevoked(accounts);
  }

  private void sendRevoked(List<ToProxy.Change> accounts) {
    if (!accounts.isEmpty()) {
      services.metrics().revocations.increment(accounts.size());
      peer.send(new ToProxy.Revoked(cursor, accounts));
      accounts.clear();
    }
  }

  private boolean voidsEverything(Change change) {
    return switch (change.kind()) {
      case START, ACCOUNT, MANY_ADDED, REALM, NUMBERS, TRUNK, DIRECTORY -> false;
      case EVERYTHING -> true;
      case PROXY -> change.name().equals(peer.name());
    };
  }
}
