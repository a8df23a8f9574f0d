package dev.proxychain.examples.identity;

import dev.proxychain.client.internal.file.WatchedFile;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.runtime.file.FileErrors;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a running signer and verifier up to date, and knows what about them needs attention. */
final class IdentityMaintenance {
  private static final Logger log = LoggerFactory.getLogger(IdentityMaintenance.class);
  private static final int ROUND_SECONDS = 1;
  private static final int ROUNDS_BETWEEN_TRIES = 10;

  /** Reads files again and puts them to use, or changes nothing. */
  interface Reload {
    void run() throws IOException, GeneralSecurityException;
  }

  final MeterRegistry metrics;

  /** Whether the options are only being checked, so that nothing may listen, fetch or be kept. */
  final boolean isDryRun;

  private final Consumer<AutoCloseable> owner;
  private final List<Runnable> tasks = new CopyOnWriteArrayList<>();
  private final List<Supplier<Optional<String>>> problems = new CopyOnWriteArrayList<>();

  IdentityMaintenance(Consumer<AutoCloseable> owner, MeterRegistry metrics, boolean isDryRun) {
    this.owner = owner;
    this.metrics = metrics;
    this.isDryRun = isDryRun;
  }

  <T extends AutoCloseable> T own(T part) {
    owner.accept(part);
    return part;
  }

  void repeat(Runnable task) {
    tasks.add(task);
  }

  void report(Supplier<Optional<String>> problem) {
    problems.add(problem);
  }

  /** Returns the first thing that an operator should see to. */
  Optional<String> problem() {
    return problems.stream().map(Supplier::get).flatMap(Optional::stream).findFirst();
  }

  /** Starts to watch files. Read them after this, so that no change falls in between. */
  Watch watch(String what, List<Path> files) {
    return new Watch(what, files.stream().map(WatchedFile::new).toList());
  }

  void start() {
    if (!isDryRun && !tasks.isEmpty()) {
      var thread = Executors.newSingleThreadScheduledExecutor(Workers.daemons("identity-upkeep"));
      owner.accept(thread::shutdownNow);
      var unused = thread.scheduleWithFixedDelay(this::round, 0, ROUND_SECONDS, TimeUnit.SECONDS);
    }
  }

  void round() {
    tasks.forEach(Runnable::run);
  }

  /** Files that are read together. */
  final class Watch {
    private final String what;
    private volatile List<WatchedFile> files;
    private volatile @Nullable String failure;
    private int rounds;

    private Watch(String what, List<WatchedFile> files) {
      this.what = what;
      this.files = files;
    }

    void onChange(Reload reload) {
      if (!files.isEmpty()) {
        repeat(() -> check(reload));
        report(() -> Optional.ofNullable(failure));
      }
    }

    void moveTo(List<WatchedFile> others) {
      files = others;
      failure = null;
    }

    /** What failed is tried again unchanged, since a certificate may have been issued ahead. */
    private void check(Reload reload) {
      boolean changed = !files.stream().filter(WatchedFile::hasChanged).toList().isEmpty();
      if (!changed && (failure == null || ++rounds % ROUNDS_BETWEEN_TRIES != 0)) {
        return;
      }
      try {
        reload.run();
        failure = null;
        count("done");
        log.info("Read the changed {}", what);
      } catch (IOException | GeneralSecurityException | RuntimeException e) {
        failure = "The changed " + what + " cannot be used: " + FileErrors.describe(e);
        count("failed");
        if (changed) {
          log.warn("{} (what was in use stays in use)", failure);
        }
      }
    }

    private void count(String outcome) {
      metrics.counter("proxychain.identity.reloads", "outcome", outcome).increment();
    }
  }
}
