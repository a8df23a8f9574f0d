package dev.proxychain.server.internal.backup;

import dev.proxychain.client.internal.backup.BackupTerms;
import dev.proxychain.client.internal.backup.BackupWriter;
import dev.proxychain.internal.credential.Demand;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Issuer;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.runtime.file.OwnerOnly;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.directory.DirectoryScan;
import dev.proxychain.server.internal.home.Home;
import dev.proxychain.server.internal.proxy.ProxyRecord;
import dev.proxychain.server.internal.proxy.Scope;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;

/**
 * Writes one proxy's backup file. The caller's thread reads and writes, and every core computes
 * chains, with only a few pages in memory.
 */
public final class BackupJob {
  private static final int THREADS = Runtime.getRuntime().availableProcessors();
  private static final int MAX_PAGES_AHEAD = 2 * THREADS;

  private final Home home;
  private final BackupPlan plan;
  private final ProxyRecord proxy;
  private final Scope scope;
  private final Issuer issuer;
  private final BackupTerms terms;
  private final Demand demand;
  private final Deque<CompletableFuture<List<Grant>>> ahead = new ArrayDeque<>();
  private long written;

  public BackupJob(Home home, String proxyName, BackupPlan plan) {
    this.home = home;
    this.plan = plan;
    // First, so that a change to the proxy or to any account from here on is announced to it.
    long cursor = home.changes().head();
    proxy = home.proxies().requireActive(proxyName);
    scope = home.proxies().scopeOf(proxy);
    issuer = new Issuer(home.realm(), new SecureRandom());
    Instant now = home.clock().instant();
    Lease lease =
        home.leases().drawForBackup(proxyName, now.plus(Duration.ofDays(plan.validDays())));
    terms = new BackupTerms(now, cursor, lease);
    demand = new Demand(true, null, plan.digest());
  }

  /**
   * Replaces the file in one step, and returns how many accounts it has.
   *
   * @param progress is told the number so far
   */
  public long write(Path file, LongConsumer progress) throws IOException {
    OwnerOnly.requireWritable(file);
    ExecutorService cores =
        Executors.newFixedThreadPool(THREADS, new DefaultThreadFactory("backup", true));
    try (var writer = new BackupWriter(file, home.proxies().secretOf(proxy), terms)) {
      for (var scan = new DirectoryScan(home, scope); scan.hasNext() && !plan.firstFormat(); ) {
        writer.addToDirectory(scan.next());
      }
      home.accounts()
          .scan(
              plan.homeOnly() || proxy.restriction().homeOnly() ? proxy.name() : null,
              page -> {
                Map<Long, Integer> use = home.observedUse().requestsPerDay(proxy.name(), page);
                ahead.add(CompletableFuture.supplyAsync(() -> issue(page, use), cores));
                drain(writer, MAX_PAGES_AHEAD);
                progress.accept(written);
              });
      drain(writer, 0);
      home.changes()
          .edit(edit -> edit.audit("backup", proxy.name() + ": " + written + " accounts"));
      writer.commit();
      return written;
    } catch (IOException | UncheckedIOException e) {
      throw new Failure(
          "Could not write %s: %s. Any earlier file is untouched; fix that and run this again."
              .formatted(file, FileErrors.describe(e)),
          e);
    } finally {
      cores.shutdownNow();
    }
  }

  private void drain(BackupWriter writer, int pagesToLeave) {
    try {
      while (ahead.size() > pagesToLeave) {
        for (Grant grant : ahead.remove().join()) {
          writer.add(grant);
          written++;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<Grant> issue(List<StoredAccount> page, Map<Long, Integer> requestsPerDay) {
    List<Grant> grants = new ArrayList<>(page.size());
    for (StoredAccount account : page) {
      if (!scope.hasRealmOf(account.accountId())) {
        continue;
      }
      int length = plan.chainLength(requestsPerDay.getOrDefault(account.id(), 0));
      Query query = Query.fresh(account.accountId(), demand, List.of(terms.lease()));
      account
          .forIssuing()
          .map(
              secrets -> issuer.issue(secrets, proxy.name(), query, length, terms.lease().expiry()))
          .map(grant -> plan.firstFormat() ? grant.forFirstProtocol() : grant)
          .filter(grant -> grant.revision() != Grant.NO_ACCOUNT)
          .ifPresent(grants::add);
    }
    return grants;
  }
}
