package dev.proxychain.server.internal.serve;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.directory.ChangedRows;
import java.util.ArrayList;
import java.util.List;

/** Gathers what some changes mean for one proxy, and sends it in two messages at most. */
final class Announcement {
  private final Peer peer;
  private final ChangedRows rows;
  private final ServerMetrics metrics;
  private final List<DirectoryEntry> entries = new ArrayList<>();
  private final List<ToProxy.Change> revoked = new ArrayList<>();

  Announcement(Peer peer, ChangedRows rows, ServerMetrics metrics) {
    this.peer = peer;
    this.rows = rows;
    this.metrics = metrics;
  }

  void add(Change change) {
    String name = change.name();
    if (change.kind() == Change.Kind.ACCOUNT) {
      if (peer.knowsRealmOf(name)) {
        revoked.add(new ToProxy.Change(name, rows.isAtHome(name, peer.name())));
      }
    } else if (!peer.speaksFirstVersion()) {
      rows.entryFor(change, peer.scope()).ifPresent(entries::add);
      if (change.kind() == Change.Kind.REALM && peer.scope().hasRealm(name)) {
        // So that the settings in a backup file are not taken for current.
        revoked.add(new ToProxy.Change(AccountIds.ofSettings(name), false));
      }
    }
  }

  void dropRevocations() {
    revoked.clear();
  }

  /** Sends the entries first, since the cursor tells the proxy that it has everything before it. */
  void send(long cursor) {
    if (!entries.isEmpty()) {
      peer.send(new ToProxy.DirectoryChanges(entries));
      entries.clear();
    }
    if (!revoked.isEmpty()) {
      metrics.revocations.increment(revoked.size());
      peer.send(new ToProxy.Revoked(cursor, revoked));
      revoked.clear();
    }
  }
}
