package dev.proxychain.server.internal.serve;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.home.Home;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams a proxy's home users to it, a page at a time and no faster than it stores them. */
final class Preloader {
  private final Peer peer;
  private final Services services;

  /** One preload. Its pages are made on a pool, one after another. */
  private static final class Run {
    final ToServer.Preload request;
    long total = -1;
    long lastId;
    int unacknowledged;
    boolean ended;

    Run(ToServer.Preload request) {
      this.request = request;
    }
  }

  // Used on the event loop only.
  private @Nullable Run current;
  private boolean working;

  Preloader(Peer peer, Services services) {
    this.peer = peer;
    this.services = services;
  }

  void start(ToServer.Preload request) {
    current = new Run(request);
    proceed();
  }

  void acknowledge(ToServer.PreloadAck ack) {
    if (current != null && current.request.id() == ack.id()) {
      current.unacknowledged = Math.max(0, current.unacknowledged - ack.accounts());
      proceed();
    }
  }

  private void proceed() {
    Run run = current;
    if (run != null
        && !run.ended
        && !working
        && peer.isOpen()
        && run.unacknowledged + Wire.MAX_BATCH <= Wire.PRELOAD_WINDOW) {
      working = true;
      services.preloads().execute(() -> makePage(run));
    }
  }

  private void makePage(Run run) {
    ToProxy message = new ToProxy.PreloadEnd(run.request.id(), false);
    try {
      message = nextMessage(run);
    } finally {
      ToProxy made = message;
      peer.eventLoop().execute(() -> deliver(run, made));
    }
  }

  private ToProxy nextMessage(Run run) {
    Home home = services.home();
    if (run.total < 0) {
      run.total = home.accounts().countHomeUsers(peer.name());
    }
    List<StoredAccount> page = home.accounts().page(peer.name(), run.lastId, Wire.MAX_BATCH);
    if (page.isEmpty()) {
      return new ToProxy.PreloadEnd(run.request.id(), true);
    }
    run.lastId = page.get(page.size() - 1).id();
    List<Lease> leases = peer.leases(run.request.leaseIds().stream(), home.leases());
    List<Grant> grants =
        page.stream()
            .map(
                account ->
                    services
                        .granter()
                        .grant(peer, run.request.toQuery(account.accountId(), leases), account))
            .filter(grant -> grant.revision() != Grant.NO_ACCOUNT)
            .toList();
    return new ToProxy.Preloaded(run.request.id(), run.total, grants);
  }

  private void deliver(Run run, ToProxy message) {
    if (run == current) {
      if (message instanceof ToProxy.Preloaded page) {
        run.unacknowledged += page.grants().size();
        services.metrics().preloaded.increment(page.grants().size());
      } else {
        run.ended = true;
      }
      peer.send(message);
    }
    peer.afterSending(
        () -> {
          working = false;
          proceed();
        });
  }
}
