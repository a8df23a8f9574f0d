package dev.proxychain.proxy.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.table.FairShare;
import dev.proxychain.internal.table.Heap;
import dev.proxychain.runtime.file.FileErrors;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The queue before the events file. Adding never waits: a thread of its own writes what has
 * gathered, and what finds no room or cannot be written is counted. Thread-safe.
 */
public final class Events implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Events.class);

  private static final long CAPACITY = Heap.part(16);
  private static final int PAUSE_MILLIS = 100;
  private static final int EVENTS_IN_A_WRITE = 512;
  private static final int LAST_WRITE_MILLIS = 2000;

  private final Queue<Event> queue = new ConcurrentLinkedQueue<>();
  private final FairShare queued = new FairShare();
  private final CountDownLatch closing = new CountDownLatch(1);
  private final StringWriter text = new StringWriter();
  private final Realms realms;
  private final Counter dropped;
  private volatile @Nullable Thread writer;
  private volatile @Nullable String failure;

  /** Creates a queue that takes nothing until {@link #writeTo} is called. */
  public Events(Realms realms, MeterRegistry metrics) {
    this.realms = realms;
    this.dropped = metrics.counter("proxychain.proxy.events.dropped");
  }

  /** Fails unless events could be written there. It changes nothing. */
  public static void check(Path file) throws IOException {
    Path existing = Files.exists(file) ? file : requireNonNull(file.toAbsolutePath().getParent());
    if (Files.isDirectory(file) || !Files.isWritable(existing)) {
      throw new IOException(
          "Cannot write events to " + file + ". Name a file in a folder that the proxy can write.");
    }
  }

  public void writeTo(Path path) throws IOException {
    var file = new EventFile(path);
    if (!Files.exists(path)) {
      file.open();
    }
    Thread thread = new DefaultThreadFactory("events", true).newThread(() -> run(file));
    writer = thread;
    thread.start();
  }

  /** Returns false if there is no point in making an event. */
  public boolean areWanted() {
    return writer != null;
  }

  public void add(Event event) {
    add(event, CAPACITY);
  }

  /** Anybody can cause one, so refusals leave half of the queue to calls and registrations. */
  void addRefusal(Event event) {
    add(event, CAPACITY / 2);
  }

  private void add(Event event, long capacity) {
    if (queued.hasRoom(event.party, capacity)) {
      queued.add(event.party, event.heapBytes);
      queue.add(event);
    } else {
      dropped.increment();
    }
  }

  /** Returns what is wrong with the file now, if anything. */
  public Optional<String> problem() {
    return Optional.ofNullable(failure);
  }

  private void run(EventFile file) {
    try (file) {
      for (boolean last = false; !last; ) {
        last = closing.await(PAUSE_MILLIS, MILLISECONDS);
        while (!queue.isEmpty()) {
          write(file, takeSome());
        }
      }
    } catch (IOException | InterruptedException e) {
      log.warn("Could not close {}: {}", file.path, FileErrors.describe(e));
    }
  }

  private ByteBuffer takeSome() throws IOException {
    text.getBuffer().setLength(0);
    for (int n = 0; n < EVENTS_IN_A_WRITE && !queue.isEmpty(); n++) {
      Event event = queue.remove();
      queued.add(event.party, -event.heapBytes);
      event.writeTo(text, realms);
    }
    return ByteBuffer.wrap(text.toString().getBytes(UTF_8));
  }

  private void write(EventFile file, ByteBuffer lines) {
    try {
      file.append(lines);
      if (failure != null) {
        failure = null;
        log.info("Events are written to {} again", file.path);
      }
    } catch (IOException e) {
      dropped.increment((double) UTF_8.decode(lines).chars().filter(c -> c == '\n').count());
      if (failure == null) {
        failure =
            "Events are lost. Cannot write %s: %s".formatted(file.path, FileErrors.describe(e));
        log.warn("{}", failure);
      }
    }
  }

  /** Writes what is queued, unless the file takes too long. */
  @Override
  public void close() throws InterruptedException {
    closing.countDown();
    Thread thread = writer;
    if (thread != null) {
      thread.join(LAST_WRITE_MILLIS);
      if (thread.isAlive()) {
        log.warn("The events file takes nothing, so the last {} events are lost", queue.size());
      }
    }
  }
}
