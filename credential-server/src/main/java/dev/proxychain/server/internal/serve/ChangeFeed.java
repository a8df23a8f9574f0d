package dev.proxychain.server.internal.serve;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.directory.DirectoryScan;
import dev.proxychain.server.internal.home.Home;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Streams the change log to one proxy: first what it missed, then each new change and lease. A
 * proxy that needs the whole directory gets a page of it with each step, so that no revocation
 * waits for it.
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
  private boolean needsDirectory;
  private @Nullable DirectoryScan scan;
  private boolean stepping;
  private volatile boolean ready;

  ChangeFeed(Peer peer, Services services, ToServer.Greeting greeting) {
    this.peer = peer;
    this.services = services;
    this.home = services.home();
    this.cursor = greeting.cursor();
    this.needsDirectory = !greeting.hasDirectory() || cursor == Wire.NO_CURSOR;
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
    continueDirectory();
    boolean atEnd = batch.changes().size() < Wire.MAX_BATCH && scan == null;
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
    if (admitted && needsDirectory) {
      startDirectory();
    }
    return admitted;
  }

  private void startDirectory() {
    if (!peer.speaksFirstVersion()) {
      scan = new DirectoryScan(home, peer.scope());
      peer.send(new ToProxy.DirectoryStart());
    }
  }

  private void continueDirectory() {
    if (scan == null) {
      return;
    }
    List<DirectoryEntry> page = scan.next();
    if (!page.isEmpty()) {
      peer.send(new ToProxy.DirectoryPage(page));
    }
    if (!scan.hasNext()) {
      scan = null;
      peer.send(new ToProxy.DirectoryPage(List.of()));
    }
  }

  private void announce(LogWatcher.Batch batch) {
    var news = new Announcement(peer, batch.rows(), services.metrics());
    for (Change change : batch.changes()) {
      if (voidsEverything(change)) {
        if (!peer.checkStanding(home.proxies())) {
          return;
        }
        news.dropRevocations();
        news.send(cursor);
        startDirectory();
        peer.send(new ToProxy.RevokedAll(change.position()));
      } else if (change.kind() == Change.Kind.DIRECTORY) {
        news.send(cursor);
        startDirectory();
      } else if (change.kind() == Change.Kind.MANY_ADDED) {
        news.send(cursor);
        peer.send(new ToProxy.ManyAdded(change.position()));
      } else {
        news.add(change);
      }
      cursor = change.position();
    }
    news.send(cursor);
  }

  private boolean voidsEverything(Change change) {
    return switch (change.kind()) {
      case START, ACCOUNT, MANY_ADDED, REALM, NUMBERS, TRUNK, DIRECTORY -> false;
      case EVERYTHING -> true;
      case PROXY -> change.name().equals(peer.name());
    };
  }
}
