package dev.proxychain.proxy.registrar;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.proxychain.client.internal.file.PrivateFile;
import dev.proxychain.client.internal.file.UnusableFileException;
import dev.proxychain.runtime.file.FileErrors;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends each change of the bindings to their file, on a thread of its own. Changes that wait
 * together share one write.
 */
final class Journal implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Journal.class);
  private static final int MAX_UNWRITTEN = 16_384;
  private static final int MIN_RECORDS_TO_COMPACT = 10_000;
  private static final int CHUNK_BYTES = 1 << 16;
  private static final Duration RETRY_AFTER_FAILURE = Duration.ofSeconds(30);

  private static final int MAX_CHANGES_IN_A_WRITE = 256;

  private record Change(
      String address, List<Binding> bindings, CompletableFuture<Change> written) {}

  private final Queue<Change> queue = new ConcurrentLinkedQueue<>();
  // Whoever raises it from 0 wakes the writer, which then works until it is 0 again.
  private final AtomicInteger unwritten = new AtomicInteger();
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("bindings", true));
  private final Path file;

  private final Map<String, List<Binding>> current;
  private @Nullable FileChannel lock;
  private @Nullable OutputStream out;
  private long recordsInFile;
  private long retryAtNanos = System.nanoTime();

  /** Takes the bindings as they will be whenever the file is rewritten. */
  Journal(Path file, Map<String, List<Binding>> current) {
    this.file = file;
    this.current = current;
  }

  /**
   * Takes the file for this process alone, and rewrites it.
   *
   * @throws IOException only for a wrong setting, and not for a disk that is full or failing
   */
  void start() throws IOException {
    try {
      rewrite();
    } catch (UnusableFileException | NoSuchFileException | AccessDeniedException wrongSetting) {
      throw wrongSetting;
    } catch (IOException e) {
      failed(e);
    }
  }

  private void lock() throws IOException {
    // The lock has a file of its own, since rewriting replaces the other one.
    var channel =
        FileChannel.open(
            Path.of(file + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (!tryLock(channel)) {
      channel.close();
      throw new UnusableFileException(
          BindingFormat.KIND, file, "is in use by another proxy; give each its own --bindings");
    }
    lock = channel;
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  boolean isFull() {
    return unwritten.get() >= MAX_UNWRITTEN;
  }

  /** Completes once the operating system has the change, or once writing it has failed. */
  CompletableFuture<?> append(String address, List<Binding> bindings) {
    var change = new Change(address, bindings, new CompletableFuture<>());
    queue.add(change);
    if (unwritten.getAndIncrement() == 0) {
      writer.execute(this::writeQueue);
    }
    return change.written;
  }

  private void writeQueue() {
    for (int left = unwritten.get(); left > 0; ) {
      List<Change> batch = new ArrayList<>();
      while (batch.size() < Math.min(left, MAX_CHANGES_IN_A_WRITE)) {
        batch.add(queue.remove());
      }
      write(batch);
      batch.forEach(change -> change.written.complete(change));
      left = unwritten.addAndGet(-batch.size());
    }
  }

  // A full disk must not stop phones from registering: it only costs them the next restart.
  private void write(List<Change> batch) {
    try {
      recordsInFile += batch.size();
      // Only once half of the file is out of date, and so not while all phones first register.
      if (out != null && recordsInFile <= Math.max(MIN_RECORDS_TO_COMPACT, 2L * current.size())) {
        var records = new ByteArrayOutputStream();
        for (Change change : batch) {
          records.writeBytes(BindingFormat.record(change.address, change.bindings));
        }
        records.writeTo(out);
      } else if (System.nanoTime() - retryAtNanos >= 0) {
        rewrite();
      }
    } catch (IOException | RuntimeException e) {
      failed(e);
    }
  }

  private void failed(Exception cause) {
    closeOutput();
    retryAtNanos = System.nanoTime() + RETRY_AFTER_FAILURE.toNanos();
    log.error("A restart would lose registrations. {}: {}", file, FileErrors.describe(cause));
  }

  /** Replaces the file by one that holds the current bindings only. */
  private void rewrite() throws IOException {
    if (lock == null) {
      lock();
    }
    closeOutput();
    try (var draft = new PrivateFile(file)) {
      var chunk = new ByteArrayOutputStream();
      chunk.write(BindingFormat.header());
      long position = 0;
      for (Map.Entry<String, List<Binding>> entry : current.entrySet()) {
        chunk.write(BindingFormat.record(entry.getKey(), entry.getValue()));
        if (chunk.size() >= CHUNK_BYTES) {
          draft.writeAt(position, chunk.toByteArray());
          position += chunk.size();
          chunk.reset();
        }
      }
      draft.writeAt(position, chunk.toByteArray());
      draft.commit();
    }
    out = Files.newOutputStream(file, StandardOpenOption.APPEND);
    recordsInFile = current.size();
  }

  private void closeOutput() {
    try (OutputStream closing = out) {
      out = null;
    } catch (IOException e) {
      log.debug("Could not close {}: {}", file, FileErrors.describe(e));
    }
  }

  @Override
  public void close() throws IOException {
    writer.shutdown();
    try (FileChannel releasing = lock) {
      if (writer.awaitTermination(10, SECONDS)) {
        closeOutput();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
