package dev.proxychain.server.internal.serve;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.internal.directory.Registration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The questions about registrations that one proxy has yet to answer. Thread-safe. */
final class Inquiries {
  private static final int MAX_OPEN = 256;
  private static final int TIMEOUT_SECONDS = 2;

  private final Peer peer;
  private final AtomicInteger lastId = new AtomicInteger();
  private final Map<Integer, CompletableFuture<List<Registration>>> open =
      new ConcurrentHashMap<>();

  Inquiries(Peer peer) {
    this.peer = peer;
  }

  /** Completes with nothing if the proxy cannot or does not answer. */
  CompletableFuture<Optional<List<Registration>>> ask(String accountId, boolean end) {
    if (peer.speaksFirstVersion() || open.size() >= MAX_OPEN) {
      return completedFuture(Optional.empty());
    }
    int id = lastId.incrementAndGet();
    var answer = new CompletableFuture<List<Registration>>();
    open.put(id, answer);
    peer.send(new ToProxy.Inquiry(id, accountId, end));
    return answer
        .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
        .handle(
            (found, failure) -> {
              open.remove(id, answer);
              return Optional.ofNullable(found);
            });
  }

  void onReport(ToServer.Report report) {
    CompletableFuture<List<Registration>> answer = open.get(report.id());
    if (answer != null) {
      answer.complete(report.registrations());
    }
  }
}
